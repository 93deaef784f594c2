"""A figure as the bytes of a PNG, JPEG, SVG or PDF file."""

import re

import numpy as np
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QSize, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from gui.kit.theme import CM_AN_INCH
from gui.plots.figure import Figure
from gui.plots.page import PIXELS_A_CM, FigurePage, paint_page

SUFFIXES = ".png", ".svg", ".pdf", ".jpg", ".jpeg"
_STEPS_A_CM = 1000  # a vector file's own units, which must be whole numbers
_JPEG_QUALITY = 95
_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")  # Qt would pass them on from a name


def picture_of(figure: Figure, page: FigurePage, dpi: float) -> tuple[QImage, bool]:
    """Give the page as pixels, and whether all of the figure had room."""
    image = blank_picture(page, dpi)
    return image, not image.isNull() and paint_picture(image, figure, page, dpi)


def drawing_of(figure: Figure, page: FigurePage, suffix: str) -> bytes:
    file = _new_file()
    (_write_svg if suffix == ".svg" else _write_pdf)(file, figure, page)
    data = bytes(file.data().data())
    return _NOT_IN_XML.sub(b" ", data) if suffix == ".svg" else data


def blank_picture(page: FigurePage, dpi: float) -> QImage:
    """Give a null one if it is too large for the memory."""
    size = QSizeF(page.width, page.height) * (dpi / CM_AN_INCH)
    image = QImage(size.toSize(), QImage.Format.Format_RGB32)
    if not image.isNull():
        np.frombuffer(image.bits(), np.uint8).fill(255)  # Qt's own would hold Python's lock
    return image


def paint_picture(image: QImage, figure: Figure, page: FigurePage, dpi: float) -> bool:
    with QPainter(image) as painter:
        painter.scale(*[dpi / CM_AN_INCH / PIXELS_A_CM] * 2)
        has_room = paint_page(painter, figure, page)
    image.setDotsPerMeterX(round(100 * dpi / CM_AN_INCH))  # so that Word gives it its size in cm
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return has_room


def _new_file() -> QBuffer:
    file = QBuffer()
    file.open(QIODevice.OpenModeFlag.WriteOnly)
    return file


def compressed(image: QImage, suffix: str) -> bytes:
    if image.isNull():
        raise MemoryError
    writer = QImageWriter(file := _new_file(), b"png" if suffix == ".png" else b"jpeg")
    if suffix != ".png":
        writer.setQuality(_JPEG_QUALITY)
    if not writer.write(image):
        raise RuntimeError(writer.errorString())
    return bytes(file.data().data())


def _write_svg(file: QBuffer, figure: Figure, page: FigurePage) -> None:
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
    svg.setOutputDevice(file)
    svg.setResolution(round(_STEPS_A_CM * CM_AN_INCH))
    svg.setSize(QSize(round(page.width * _STEPS_A_CM), round(page.height * _STEPS_A_CM)))
    svg.setViewBox(page.box)
    svg.setTitle(page.title or "ScaleLab")
    svg.setDescription("ScaleLab")
    with QPainter(svg) as painter:
        paint_page(painter, figure, page)


def _write_pdf(file: QBuffer, figure: Figure, page: FigurePage) -> None:
    pdf = QPdfWriter(file)
    size, exactly = QSizeF(page.width, page.height) * 10, QPageSize.SizeMatchPolicy.ExactMatch
    pdf.setPageSize(QPageSize(size, QPageSize.Unit.Millimeter, "", exactly))
    pdf.setPageMargins(QMarginsF())
    pdf.setTitle(page.title)
    pdf.setCreator("ScaleLab")
    with QPainter(pdf) as painter:
        painter.scale(*[pdf.resolution() / CM_AN_INCH / PIXELS_A_CM] * 2)
        paint_page(painter, figure, page)
