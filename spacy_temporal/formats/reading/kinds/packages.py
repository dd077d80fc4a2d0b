"""The zip of XML files in which Word and OpenDocument keep a document."""

import io
import zipfile
from typing import Any

from ....errors import TemporalError
from ..records import MAX_DEPTH, check_size, too_deep


def open_package(data: bytes) -> zipfile.ZipFile:
    package = zipfile.ZipFile(io.BytesIO(data))
    check_size(sum(member.file_size for member in package.infolist()))
    return package


def read_part(package: zipfile.ZipFile, name: str) -> Any:
    """Return a part's root, or None if there is no such part. No entity is expanded or fetched."""
    from lxml import etree

    if name not in package.NameToInfo:
        return None
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(package.read(name), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):
            raise too_deep() from error
        raise
    if (dtd := root.getroottree().docinfo.internalDTD) is not None and dtd.entities():
        raise TemporalError("The file declares XML entities, which are not read. Save it again.")
    if root.xpath("boolean(" + "/*" * (MAX_DEPTH + 1) + ")"):
        raise too_deep()
    return root


def local(element: Any) -> str:
    """Return a tag without its namespace, which is all that differs in Word's strict files."""
    return element.tag.rpartition("}")[2]


def attribute(element: Any, name: str) -> str | None:
    items = () if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), None)


def title_in(properties: Any) -> str | None:
    return (
        None if properties is None else (properties.findtext(".//{*}title") or "").strip() or None
    )
