"""PDF and SVG: their bytes, less the dates and ids that differ each time they are drawn."""

import re
from collections.abc import Iterator

from .parts import Part, opaque
from .sources import Source

PDF_STAMPS = re.compile(
    rb"/(?:CreationDate|ModDate) ?\(D:[-+0-9Z']+\)"
    rb"|/ID\s*\[\s*<[0-9A-Fa-f]+>\s*<[0-9A-Fa-f]+>\s*\]"
    rb"|<(?:xmp:(?:Create|Modify|Metadata)Date|xmpMM:(?:Document|Instance)ID)>[^<]*"
)
SVG_DATE = re.compile(rb"<dc:date>[^<]*")
GENERATED_ID = re.compile(rb'( id="|href="#|url\(#)([A-Za-z][\w-]*[0-9a-f]{10})(?=[")])')


def read_pdf(source: Source) -> Iterator[Part]:
    yield opaque((), "the document differs", lambda: [PDF_STAMPS.sub(b"\0", source.read())])


def read_svg(source: Source) -> Iterator[Part]:
    # Ids are numbered rather than dropped, because it matters what refers to what.
    numbers: dict[bytes, int] = {}
    picture = GENERATED_ID.sub(
        lambda found: b"%s\0%d" % (found[1], numbers.setdefault(found[2], len(numbers))),
        SVG_DATE.sub(b"\0", source.read()),
    )
    yield opaque((), "the picture differs", lambda: [picture])
