//! A kernel in Zig. LLVM's NVPTX target compiles it, and launch.c runs it through the driver API.

extern fn @"llvm.nvvm.read.ptx.sreg.tid.x"() u32;
extern fn @"llvm.nvvm.read.ptx.sreg.ntid.x"() u32;
extern fn @"llvm.nvvm.read.ptx.sreg.ctaid.x"() u32;

/// Counts the steps in which Collatz's sequence gets from each number to 1.
export fn collatz(steps: [*]addrspace(.global) u32, count: u32) callconv(.kernel) void {
    const block_start = @"llvm.nvvm.read.ptx.sreg.ctaid.x"() * @"llvm.nvvm.read.ptx.sreg.ntid.x"();
    const index = block_start + @"llvm.nvvm.read.ptx.sreg.tid.x"();
    if (index >= count) return;
    var value: u64 = index + 1;
    var taken: u32 = 0;
    while (value != 1) : (taken += 1) value = if (value % 2 == 0) value / 2 else 3 * value + 1;
    steps[index] = taken;
}
