"""A browser's page as it comes out of a printer."""

from io import BytesIO
from unicodedata import normalize

from pypdf import PdfReader


def sheets_of(page, paper="A4"):
    """Print a page of Chromium's to PDF, and give the text of each sheet with its spaces taken out."""
    return [squeezed(sheet.extract_text()) for sheet in PdfReader(BytesIO(page.pdf(format=paper))).pages]


def squeezed(text):
    """A PDF has no spaces to rely on, and joins some letters into one."""
    return "".join(normalize("NFKC", text).split())
