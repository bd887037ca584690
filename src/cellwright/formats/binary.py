"""Say what a file is, when it is neither text in UTF-8 nor a binary format that we read."""

import re

HEAD_BYTES = 512
# Text has none of these. It may have tabs, line and page ends, Ctrl-Z and escapes.
CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# UTF-16 and UTF-32: a byte-order mark, or ASCII with zeros between its characters.
WIDE_TEXT = re.compile(
    rb"\xff\xfe|\0{0,2}\xfe\xff|\0{0,3}(?:[\t\n\r -~]\0){4}|\0{0,3}(?:[\t\n\r -~]\0\0\0){4}"
)
UNPACK, CONVERT = "unpack it first", "convert it to PNG"
# How each begins, what it is, and what to do about it.
KINDS = (
    (rb"Kaydara FBX|BLENDER|PXR-USDC", "a 3D program's scene", "export it as .glb or .stl"),
    (rb"II[*+]\0|MM\0[*+]", "a TIFF picture", CONVERT),
    (rb"....ftyp(?:avi[fs]|hei[cx]|mif1)", "an AVIF or HEIC picture", CONVERT),
    (rb"8BPS", "a Photoshop picture", CONVERT),
    (rb"\0\0\x01\0[^\0]\0", "an icon", CONVERT),
    (rb"....ftyp|\x1a\x45\xdf\xa3|RIFF....AVI ", "a video", "save a frame as PNG"),
    (rb"BZh[1-9]1AY&SY", "compressed with bzip2", UNPACK),
    (rb"\xfd7zXZ\0", "compressed with xz", UNPACK),
    (rb"\x28\xb5\x2f\xfd", "compressed with Zstandard", UNPACK),
    (rb"\x1f\x8b", "gzipped twice", UNPACK),
    (rb"7z\xbc\xaf", "a 7-Zip archive", UNPACK),
    (rb"Rar!\x1a\x07", "a RAR archive", UNPACK),
    (rb".{257}ustar[\0 ]", "a tar archive", UNPACK),
    (rb"%PDF-", "a PDF document", ""),
    (rb"\xd0\xcf\x11\xe0", "an Office document", ""),
    (rb"\x7fELF|MZ|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe|\0asm", "a program", ""),
    (rb"UF2\n", "firmware", ""),
    (rb"\x89HDF", "an HDF5 file", "numpy.save writes an array that cellwright reads"),
    (rb"\x80[\x02-\x05]", "a Python pickle", "keep a world as .npz"),
    (rb"\0\x05\x16\x07", "what macOS keeps about another file", "open the one without ._"),
)


def description(head: bytes) -> str | None:
    """Why a file that begins so cannot be read, or None if it looks like text."""
    controls = len(CONTROLS.findall(head))
    for magic, kind, advice in KINDS:
        # Text may begin with the same letters.
        if re.match(magic, head, re.DOTALL) and (controls or not head.isascii()):
            return f"it is {kind}; {advice}" if advice else f"it is {kind}, not a pattern"
    if WIDE_TEXT.match(head):
        return "a text file must be UTF-8, not UTF-16 or UTF-32"
    # A stray character in a pattern is better reported with its line.
    if controls > max(1, len(head) // 32):
        return "it is binary data, in no format that cellwright reads"
    return None
