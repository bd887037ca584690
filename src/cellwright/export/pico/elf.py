"""Read what is needed from the linker's output, a little-endian 32-bit ELF file."""

import struct
from dataclasses import dataclass

FLASH_START, RAM_START = 0x10000000, 0x20000000
LOADED_SEGMENT, SYMBOL_TABLE = 1, 2


@dataclass(frozen=True)
class Executable:
    flash: bytes  # from its first address
    symbols: dict[str, tuple[int, int]]  # the value and the size of each

    def value(self, name: str) -> int:
        return self.symbols[name][0]

    def function(self, name: str) -> bytes:
        """The machine code, with any constants that lie in it."""
        address, size = self.symbols[name]
        # The lowest bit of a function's address only says that it is Thumb code.
        start = (address & ~1) - RAM_START + self.value("program_in_flash") - FLASH_START
        return self.flash[start : start + size]


def read_program(elf: bytes) -> Executable:
    segments_at, sections_at = struct.unpack_from("<II", elf, 28)
    segment_size, segments, section_size, sections = struct.unpack_from("<4H", elf, 42)

    symbols = {}
    tables = [
        struct.unpack_from("<7I", elf, sections_at + n * section_size) for n in range(sections)
    ]
    for _, kind, _, _, offset, size, names_section in tables:
        if kind == SYMBOL_TABLE:
            names_at = tables[names_section][4]
            for name_at, value, length in struct.iter_unpack("<III4x", elf[offset : offset + size]):
                start = names_at + name_at
                symbols[elf[start : elf.index(0, start)].decode()] = value, length

    flash = bytearray(symbols["first_generation"][0] - FLASH_START)
    for n in range(segments):
        kind, offset, _, address, size = struct.unpack_from(
            "<5I", elf, segments_at + n * segment_size
        )
        if kind == LOADED_SEGMENT and 0 <= (start := address - FLASH_START) < len(flash):
            flash[start : start + size] = elf[offset : offset + size]
    return Executable(bytes(flash), symbols)
