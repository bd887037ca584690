"""Notations that other programs have and cellwright does not run, so that a refusal names them."""

import re

from cellwright.base.errors import CellwrightError

HALF = "[0-9ACEIJKNQRTWYZ-]*"
LIFE_LIKE = f"(?:B{HALF}/?S{HALF}|S?{HALF}/B?{HALF})"
RANGE = "R[0-9]+,"
# Each is matched against the whole text, in upper case and without spaces.
FAMILIES = {
    "2PCA4,.*": "a partitioned cellular automaton (PCA)",
    f"{LIFE_LIKE}/?D[0-9]?P?": "a deficient rule",
    f"{RANGE}D[01],S.*": "a deficient HROT rule",
    "B[0-9]*/?S[0-9]*/?F[0-9]*/?K[0-9]*/?L[0-9]*": "a BSFKL rule",
    f"{RANGE}B[0-9,-]*,S[0-9,-]*,F.*": "a BSFKL rule",
    f"{LIFE_LIKE}/?[/D][0-9]+(?:-[0-9]+)+[VH]?": "an extended Generations rule",
    f"{RANGE}B[0-9,-]*,S[0-9,-]*,G[0-9]+(?:-[0-9]+)+(?:,N.*)?": "an extended Generations rule",
    f"{RANGE}G[0-9]+,L[0-9]+,.*": "a regenerating Generations rule",
    f"{RANGE}I[0-9]+,S.*": "an integer HROT rule",
    f"{RANGE}C[0-9]+,W[0-9A-F]+|{RANGE}W[0-9A-F]+": "a 1D rule not spelt as E1234,K3,R1",
    "B[0-9A-Z-]*/S[0-9A-Z-]*/?N?(?:FC|FE|V2|C2|C3)": "an isotropic rule of a longer range",
    "NONE": "LifeViewer's rule for cells that are only shown",
}
HUTTON = re.compile("HUTTON32|MODJVN-32")


def refuse(text: str) -> None:
    """Raise if the text is in one of these notations."""
    text = "".join(text.split()).upper()
    if HUTTON.fullmatch(text):
        raise CellwrightError(
            "Hutton32 is defined only by Golly's source, and is not built in as JvN29 and "
            "Nobili32 are; a rule table of that name runs it"
        )
    for spelling, family in FAMILIES.items():
        if re.fullmatch(spelling, text):
            raise CellwrightError(f"it is {family}, which cellwright does not run")
