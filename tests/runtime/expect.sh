# For tests of commands, which end with `exit $failed`.
failed=0

# expect STATUS PATTERN COMMAND...
expect() {
  status=$1 pattern=$2
  shift 2
  output=$("$@" 2>&1)
  got=$?
  [ $got = "$status" ] && printf '%s\n' "$output" | grep -Eq -- "$pattern" && return
  printf '%s\n  gave status %s and: %s\n' "$*" $got "$output"
  failed=1
}

# show_page FILE writes a page of the current folder to `dom`, as a browser has built it. It must stand alone, and run cleanly.
show_page() {
  command -v chromium >/dev/null || { echo "skipped: chromium is not installed" && exit 77; }
  timeout 120 chromium --headless --no-sandbox --disable-gpu --user-data-dir="$PWD/browser" --disable-background-networking \
    --enable-logging=stderr --dump-dom "file://$PWD/$1" 2>log | sed '/<script id="data"/,$d' >dom
  ! grep -E '<(img|b|i)[ >]|NaN|undefined' dom && ! grep CONSOLE log && ! grep -E '(src|href)="' "$1" || failed=1
}
