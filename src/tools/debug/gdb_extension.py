"""gdb's commands for CUDA threads, which `anywarp debug` loads.

Each CUDA thread of the running block is a thread to gdb, named as in cuda(3,0,0).
"""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator

import gdb
from gdb.FrameDecorator import FrameDecorator

Coordinates = tuple[int, int, int]

THREAD_NAME = re.compile(r"cuda\((\d+),(\d+),(\d+)\)")
COORDINATES = r"\(? *\d+(?: *, *\d+){0,2} *\)?"
BREAK_ARGUMENTS = re.compile(
    rf"(?P<location>.+?)(?: +block +(?P<block>{COORDINATES}))?(?: +thread +(?P<thread>{COORDINATES}))?"
    r"(?: +if +(?P<condition>.+))?"
)


def parse_coordinates(text: str) -> Coordinates:
    if not re.fullmatch(COORDINATES, text.strip()):
        raise gdb.GdbError(f"Expected coordinates such as 3 or 3,0,0, not '{text}'.")
    x, y, z = ([int(number) for number in re.findall(r"\d+", text)] + [0, 0])[:3]
    return x, y, z


def show(coordinates: Coordinates) -> str:
    return "({},{},{})".format(*coordinates)


def cuda_threads() -> dict[Coordinates, gdb.InferiorThread]:
    """Those of the running block that have not exited, in the order of their ids."""
    found = {}
    for thread in gdb.selected_inferior().threads():
        if name := THREAD_NAME.fullmatch(thread.name or ""):
            found[parse_coordinates(",".join(name.groups()))] = thread
    return dict(sorted(found.items(), key=lambda entry: entry[0][::-1]))


def is_device_frame(frame: gdb.Frame) -> bool:
    table = frame.find_sal().symtab
    return table is not None and table.producer == "anywarp"


def device_frame() -> gdb.Frame | None:
    """The selected thread's innermost one."""
    frame: gdb.Frame | None = gdb.newest_frame()
    while frame is not None and not is_device_frame(frame):
        frame = frame.older()
    return frame


def describe(frame: gdb.Frame) -> str:
    def read(name: str) -> str:
        value = frame.read_var(name)
        return show((int(value["x"]), int(value["y"]), int(value["z"])))

    return f"block {read('blockIdx')}, thread {read('threadIdx')}"


def is_cuda_thread(thread: gdb.InferiorThread | None) -> bool:
    return thread is not None and THREAD_NAME.fullmatch(thread.name or "") is not None


def announce_focus() -> bool:
    """Leaves the runtime's own frames, and says which CUDA thread is selected."""
    frame = device_frame() if is_cuda_thread(gdb.selected_thread()) else None
    if frame is None:
        return False
    try:
        gdb.write(f"[CUDA {describe(frame)}]\n")
    except ValueError:  # a function of the math library has no variables
        return False
    frame.select()
    return True


class Cuda(gdb.Command):
    """Commands for CUDA threads. Alone, it says which one is selected."""

    def __init__(self) -> None:
        super().__init__("cuda", gdb.COMMAND_RUNNING, prefix=True)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument:
            raise gdb.GdbError(f"There is no command 'cuda {argument}'; see 'help cuda'.")
        if not announce_focus():
            raise gdb.GdbError("The selected thread is not in a kernel that was built with -G.")


class Break(gdb.Command):
    """Set a breakpoint in device code, for all threads or for some.
    Usage: cuda break LOCATION [block X,Y,Z] [thread X,Y,Z] [if CONDITION]
    Coordinates that are left out are 0. The condition may name variables of a kernel that is not loaded yet."""

    def __init__(self) -> None:
        super().__init__("cuda break", gdb.COMMAND_BREAKPOINTS, gdb.COMPLETE_LOCATION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        parts = BREAK_ARGUMENTS.fullmatch(argument.strip())
        if parts is None or re.search(r"(^| )(block|thread)( |$)", parts["location"]):
            raise gdb.GdbError("Usage: cuda break LOCATION [block X,Y,Z] [thread X,Y,Z] [if CONDITION]")
        terms = [
            f"{word}Idx.{axis} == {number}"
            for word in ("block", "thread")
            if parts[word]
            for axis, number in zip("xyz", parse_coordinates(parts[word]))
        ]
        if parts["condition"]:
            terms.append(f"({parts['condition']})")
        condition = " -force-condition if " + " && ".join(terms) if terms else ""
        gdb.execute(f"break {parts['location']}{condition}")


class Threads(gdb.Command):
    """List the threads of the running block that have not exited, and where they are."""

    def __init__(self) -> None:
        super().__init__("cuda threads", gdb.COMMAND_STATUS)

    def invoke(self, argument: str, from_tty: bool) -> None:
        threads = cuda_threads()
        if not threads:
            raise gdb.GdbError("No kernel that was built with -G is running.")
        selected, selected_frame = gdb.selected_thread(), gdb.selected_frame()
        runs: list[tuple[str, bool, list[Coordinates]]] = []
        try:
            for coordinates, thread in threads.items():
                thread.switch()
                place = (self.place(), thread is selected)
                if not runs or runs[-1][:2] != place:
                    runs.append((*place, []))
                runs[-1][2].append(coordinates)
        finally:
            selected.switch()
            selected_frame.select()
        for where, is_selected, members in runs:
            span = show(members[0]) + (f" to {show(members[-1])}" if len(members) > 1 else "")
            gdb.write(f"{'*' if is_selected else ' '} {span:<26} {where}\n")

    @staticmethod
    def place() -> str:
        frame = device_frame()
        if frame is None:
            return "outside the kernel"
        line = frame.find_sal()
        if line.line == 0 or line.line == frame.function().line:
            return f"at the start of {frame.name()}"
        waits = "" if frame == gdb.newest_frame() else "waiting "
        return f"{waits}in {frame.name()} at {os.path.basename(line.symtab.filename)}:{line.line}"


class Thread(gdb.Command):
    """Select a thread of the running block.
    Usage: cuda thread X,Y,Z"""

    def __init__(self) -> None:
        super().__init__("cuda thread", gdb.COMMAND_RUNNING)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument:
            wanted = parse_coordinates(argument)
            thread = cuda_threads().get(wanted)
            if thread is None:
                raise gdb.GdbError(
                    f"Thread {show(wanted)} has exited, or is not in the block; see 'cuda threads'."
                )
            thread.switch()
        gdb.execute("cuda")
        gdb.execute("frame")


def ignore_host_stand_ins(point: gdb.Breakpoint) -> None:
    """Until its kernel is loaded, gdb moves a breakpoint to the next line of host code, in another function."""
    wanted = re.search(r"(?:^|:|-line )(\d+)$", (point.location or "").strip())
    if wanted is None or point.type != gdb.BP_BREAKPOINT:
        return
    for location in point.locations:
        if not location.enabled or location.source is None or location.address is None:
            continue
        file, line = location.source
        if file.endswith((".cu", ".cuh")) and is_stand_in(location, line, int(wanted[1])):
            location.enabled = False
            gdb.write(f"[Breakpoint {point.number} will be at line {wanted[1]} once its kernel is loaded]\n")


def is_stand_in(location: gdb.BreakpointLocation, line: int, wanted: int) -> bool:
    if "__device_stub_" in (location.function or ""):
        return True
    block = gdb.block_for_pc(location.address)
    while block is not None and block.function is None:
        block = block.superblock
    if block is None or block.function is None or line == wanted:
        return False
    first_line = block.function.line or gdb.find_pc_line(block.start).line
    return wanted < first_line


class DeviceFrames:
    """Leaves the runtime's frames out of a CUDA thread's backtrace."""

    name = "anywarp"
    priority = 100
    enabled = True

    def filter(self, frames: Iterator[FrameDecorator]) -> Iterator[FrameDecorator]:
        if not is_cuda_thread(gdb.selected_thread()) or device_frame() is None:
            return frames
        return (frame for frame in frames if is_device_frame(frame.inferior_frame()))


class Wake(gdb.Command):
    """Run until the selected thread is back in its kernel, if it is waiting. `next`, `step` and `finish` do this."""

    def __init__(self) -> None:
        super().__init__("cuda wake", gdb.COMMAND_RUNNING)

    def invoke(self, argument: str, from_tty: bool) -> None:
        thread = gdb.selected_thread()
        frame = device_frame() if is_cuda_thread(thread) else None
        if frame is None or frame == gdb.newest_frame():
            return
        point = gdb.Breakpoint(f"*{frame.pc():#x}", internal=True, temporary=True)
        point.thread = thread.global_num
        point.silent = True
        gdb.execute("continue")
        if point.is_valid():
            point.delete()
            raise gdb.GdbError("The program has stopped before the thread could go on.")


def on_stop(event: gdb.StopEvent) -> None:
    if not is_cuda_thread(gdb.selected_thread()):
        return
    is_in_runtime = not is_device_frame(gdb.newest_frame())
    is_step = not isinstance(event, (gdb.BreakpointEvent, gdb.SignalEvent)) and not is_in_runtime
    is_silent = isinstance(event, gdb.BreakpointEvent) and all(
        not point.is_valid() or point.silent for point in event.breakpoints
    )
    if not is_step and not is_silent and announce_focus() and is_in_runtime:
        gdb.execute("frame")


def start() -> None:
    Cuda()
    Break()
    Threads()
    Thread()
    Wake()
    for command in ("next", "step", "finish"):
        gdb.execute(f"define hook-{command}\ncuda wake\nend")
    gdb.frame_filters[DeviceFrames.name] = DeviceFrames()
    gdb.execute("set print inferior-events off")
    gdb.execute("set breakpoint pending on")
    gdb.execute("set print thread-events off")
    gdb.events.stop.connect(on_stop)
    gdb.events.breakpoint_created.connect(ignore_host_stand_ins)
    gdb.events.breakpoint_modified.connect(ignore_host_stand_ins)
    symbols = os.path.join(os.path.dirname(__file__), "gdb_symbols.debug")
    gdb.execute(f"with confirm off -- add-symbol-file {shlex.quote(symbols)}", to_string=True)


start()
