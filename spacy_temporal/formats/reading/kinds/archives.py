"""Read a .zip as a folder. Nothing is unpacked to disk."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from functools import lru_cache

from ....errors import TemporalError
from ..hidden import is_hidden
from ..records import Fault, Options, check_size
from ..sources import Item, Source, suffix_of

MAX_UNPACKED = 2 * 10**9  # In all, with the archives inside it.
MAX_MEMBERS = 100_000


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise TemporalError("It is locked. Unpack the archive with its password, and name that.")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile puts no bound on what a block of bzip2 or LZMA unpacks to.
        raise TemporalError("It is packed by an unusual method. Unpack the archive, and name that.")
    check_size(member.file_size)
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except Exception as error:  # The errors of zipfile and zlib share no base class.
        raise TemporalError(f"It is damaged ({error}). Make the archive again.") from error


def read_archive(source: Source, options: Options) -> Iterator[Item]:
    with zipfile.ZipFile(
        source.name if source.data is None else io.BytesIO(source.data)
    ) as archive:
        source.unpacked.extend(member.file_size for member in archive.infolist())
        if sum(source.unpacked) > MAX_UNPACKED or len(source.unpacked) > MAX_MEMBERS:
            raise TemporalError(
                f"The archive is over the limit of {MAX_UNPACKED // 10**9} GB unpacked, or of "
                f"{MAX_MEMBERS:,} files. Unpack it, and name the folder."
            )

        @lru_cache(maxsize=2)
        def member_at(path: str) -> bytes | None:
            return _unpack(archive, member) if (member := archive.NameToInfo.get(path)) else None

        names = set(archive.namelist())
        for member in sorted(archive.infolist(), key=lambda each: each.filename):
            path, name = member.filename, f"{source.name}/{member.filename}"
            if member.is_dir() or is_hidden(path, names.__contains__):
                continue

            def beside(other: str, folder: str = posixpath.dirname(path)) -> bytes | None:
                return member_at(posixpath.normpath(posixpath.join(folder, other)))

            try:
                data = _unpack(archive, member)
            except TemporalError as error:
                yield Fault(name, str(error))
            else:
                yield Source(name, suffix_of(path), data, beside=beside)
