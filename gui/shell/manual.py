"""The pages under docs/, read offline."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import QLabel, QListWidget, QTextBrowser, QWidget

from engine.core.version import VERSION
from engine.data.examples import EXAMPLES

from ..look.icons import icon
from ..widgets.basics import column, label, row
from ..widgets.dialogs import Dialog
from ..widgets.guard import guarded

DOCS = Path(__file__).resolve().parents[2] / "docs"
_FIRST = ("first-analysis", "data", "methods", "trust", "reports", "projects")
_PICTURE_WIDTH = 740


def _pages() -> list[Path]:
    def place(page: Path) -> tuple[int, str]:
        return _FIRST.index(page.stem) if page.stem in _FIRST else len(_FIRST), page.stem

    return sorted(DOCS.glob("*.md"), key=place)


class _Reader(QTextBrowser):
    @guarded
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Screenshots are scaled to the page."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        ratio = self.devicePixelRatioF()
        image = QImage(str(DOCS / QUrl(name).path()))
        width = min(round(_PICTURE_WIDTH * ratio), image.width())
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image

    def show_page(self, page: Path) -> None:
        self.setMarkdown(page.read_text(encoding="utf-8"))
        document = self.document()
        document.setDocumentMargin(16)
        # Markdown comes without any spacing.
        block = document.begin()
        while block.isValid():
            spacing, cursor = block.blockFormat(), QTextCursor(block)
            if spacing.headingLevel():
                spacing.setTopMargin(18)
                spacing.setBottomMargin(6)
            spacing.setLineHeight(4, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
            cursor.setBlockFormat(spacing)
            block = block.next()
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                look = frame.format()
                look.setCellPadding(5)
                look.setBorder(1)
                look.setTopMargin(8)
                look.setBorderCollapse(True)
                look.setBorderBrush(self.palette().mid())
                frame.setFormat(look)


class Manual(Dialog):
    def __init__(self, parent: QWidget) -> None:
        self._pages = _pages()
        self._contents = QListWidget()
        self._contents.setAccessibleName("Contents")
        self._contents.setFixedWidth(220)
        self._contents.setWordWrap(True)
        for page in self._pages:
            self._contents.addItem(page.read_text(encoding="utf-8").partition("\n")[0].lstrip("# "))
        self._reader = _Reader()
        self._reader.setAccessibleName("Page")
        self._reader.setOpenLinks(False)
        self._reader.anchorClicked.connect(self._follow)
        super().__init__(parent, "Stepforward manual", (row(self._contents, (self._reader, 1)), 1))
        self._contents.currentRowChanged.connect(self._turn_to)
        self._contents.setCurrentRow(0)
        self.resize(1060, 660)

    @classmethod
    def show_for(cls, window: QWidget) -> None:
        manual = window.findChild(cls) or cls(window)
        manual.show()
        manual.raise_()

    def _turn_to(self, place: int) -> None:
        self._reader.show_page(self._pages[place])

    def _follow(self, link: QUrl) -> None:
        """Only to other pages: the app opens no connection."""
        if link.isRelative() and (page := DOCS / link.path()) in self._pages:
            self._contents.setCurrentRow(self._pages.index(page))


def show_about(window: QWidget) -> None:
    logo = QLabel()
    logo.setPixmap(icon("stepforward").pixmap(64, 64))
    credits = "\n\n".join(f"{example.title}: {example.credit}" for example in EXAMPLES)
    words = column(
        label(f"Stepforward {VERSION}", "headline"),
        label("Variable selection that says how far to trust it. It works offline.", wrap=True),
        label("Free under the MIT licence. It uses Qt and PySide6 under the LGPL.", wrap=True),
        label(credits, "muted", wrap=True),
    )
    dialog = Dialog(window, "About Stepforward", row(column(logo, None), (words, 1), gap=16))
    dialog.setMinimumWidth(600)
    dialog.open()
