"""Which reader reads which suffix, and what to do about the kinds that none reads."""

from typing import NamedTuple

from ..sources import Reader
from .annotated import read_docbin, read_timeml_text
from .archives import read_archive
from .delimited import read_delimited
from .json_files import read_json, read_lines_file
from .mail import read_email, read_web_archive
from .mailboxes import read_mailbox
from .markdown import read_markdown
from .opendocument import read_opendocument
from .outlook import read_outlook
from .parquet import read_parquet
from .pdf import read_pdf
from .rtf import read_rtf
from .sheets import read_workbook
from .text import read_text, read_unnamed
from .web import read_page
from .word import read_word


class Kind(NamedTuple):
    name: str
    reader: Reader
    is_isolated: bool = False  # It is read whole, by a parser that needs watching.
    is_prose: bool = False  # It may state its date and writer only in its words.


UNNAMED = Kind("text file", read_unnamed)
_KINDS = {
    ".txt": Kind("text file", read_text, is_prose=True),
    ".md .markdown": Kind("Markdown file", read_markdown, is_isolated=True, is_prose=True),
    ".pdf": Kind("PDF", read_pdf, is_isolated=True, is_prose=True),
    ".docx .docm": Kind("Word file", read_word, is_isolated=True, is_prose=True),
    ".odt": Kind("OpenDocument text", read_opendocument, is_isolated=True, is_prose=True),
    ".rtf": Kind("RTF file", read_rtf, is_isolated=True, is_prose=True),
    ".html .htm .xhtml": Kind("web page", read_page, is_isolated=True),
    ".mht .mhtml": Kind("web archive", read_web_archive, is_isolated=True),
    ".eml .emlx": Kind("email", read_email, is_isolated=True),
    ".msg": Kind("Outlook message", read_outlook, is_isolated=True),
    ".mbox .mbx": Kind("mailbox", read_mailbox),
    ".csv .tsv": Kind("table", read_delimited),
    ".xlsx .xlsm .xls .ods": Kind("workbook", read_workbook, is_isolated=True),
    ".jsonl .ndjson": Kind("JSON Lines file", read_lines_file),
    ".json": Kind("JSON file", read_json),
    ".parquet": Kind("Parquet file", read_parquet),
    ".zip": Kind("zip archive", read_archive),
    ".tml .xml": Kind("TimeML file", read_timeml_text, is_isolated=True),
    ".spacy": Kind("DocBin", read_docbin),
}
KINDS = {suffix: kind for suffixes, kind in _KINDS.items() for suffix in suffixes.split()}

_ADVICE = {
    ".doc .wpd .wps .pages": "Save it as .docx, for instance with: soffice --convert-to docx FILE",
    ".ppt .pptx .odp .epub": "Save it as PDF.",
    ".pst .ost": "Convert it to mailboxes, for instance with: readpst FILE",
    ".7z .rar .tar .tgz .gz .bz2 .xz": "Unpack it first.",
    ".jpg .jpeg .png .gif .tif .tiff .heic": "If it is a scan, make a PDF of it with ocrmypdf.",
}
ADVICE = {suffix: advice for suffixes, advice in _ADVICE.items() for suffix in suffixes.split()}


def why_unread(suffix: str) -> str:
    advice = ADVICE.get(suffix, "If it is plain text, name it on the command line.")
    return f"{f'{suffix} files' if suffix else 'Files with no suffix'} are not supported. {advice}"
