! Compares the device's results with those of plain Fortran.
module checks
  implicit none
  integer :: passed = 0, failed = 0
contains
  subroutine expect(what, holds)
    character(*), intent(in) :: what
    logical, intent(in) :: holds
    if (holds) passed = passed + 1
    if (holds) return
    failed = failed + 1
    print *, 'wrong: ', what
  end subroutine

  elemental logical function near(got, wanted)
    real, intent(in) :: got, wanted
    near = abs(got - wanted) <= 2e-5 * max(1.0, abs(wanted))
  end function

  ! Small whole numbers, so that no order of sums rounds them.
  function numbers(count, seed)
    integer, intent(in) :: count, seed
    integer :: numbers(count), i
    numbers = [(int(mod((i + seed) * 2654435761_8 / 64, 19_8)) - 9, i = 1, count)]
  end function

  subroutine finish()
    if (failed > 0 .or. passed == 0) error stop 1
    print '(i0, a)', passed, ' checks passed'
  end subroutine
end module
