"""The site's fonts, cut down to the characters that it uses."""

from dataclasses import dataclass
from pathlib import Path

from app.publish.downloads import INTER, STIX, Package, cached_folder
from app.publish.zipping import digest


@dataclass(frozen=True)
class Font:
    name: str
    family: str
    package: Package
    file: str
    weights: str
    range: str

    def woff2(self) -> bytes:
        return (cached_folder(f"font-{digest(repr(self).encode())}", self._cut) / "f").read_bytes()

    def _cut(self, out: Path) -> None:
        # Slow to import, and needed only once.
        from fontTools import subset
        from fontTools.ttLib import TTFont

        font = TTFont(self.package.folder() / "files" / self.file, recalcTimestamp=False)
        cutter = subset.Subsetter(subset.Options(layout_features=["kern", "tnum", "mark", "ssty"]))
        cutter.populate(unicodes=subset.parse_unicodes(self.range))
        cutter.subset(font)
        font.save(out / "f")


_GREEK = "U+391-3C9, U+3D5"
# Letters and signs; then the italic and bold letters that MathML turns variables into.
_MATHS = (
    f"U+20-7E, U+AF, U+B1, U+B7, U+D7, U+177, U+2C6, U+302-304, {_GREEK}, U+2016, U+2026, U+2032, "
    "U+207B, U+2070-2079, U+B2-B3, U+B9, U+210E, U+2190, U+2192, U+21D2, U+2202, U+2207, U+220F, "
    "U+2211-2212, U+221A, U+221D-221E, U+2223, U+222B, U+223C, U+2248, U+2260, U+2264-2265, "
    "U+22A4, U+22EE-22EF, U+1D400-1D467, U+1D6FC-1D715, U+1D719"
)
FONTS = (
    Font(
        "inter-latin",
        "Inter",
        INTER,
        "inter-latin-wght-normal.woff2",
        "100 900",
        "U+20-7E, U+A0-FF, U+2013-2026, U+202F, U+2212",
    ),
    Font("inter-greek", "Inter", INTER, "inter-greek-wght-normal.woff2", "100 900", _GREEK),
    Font("maths", '"STIX Two Math"', STIX, "stix-two-math-latin-400-normal.woff2", "400", _MATHS),
)
