#include "ui/usage/Tile.h"

#include "ui/widgets/Theme.h"

#include <QPainter>

namespace pipewright {

Tile::Tile(const QString &title) : m_title(title)
{
    setObjectName("tile." + title);
    setCheckable(true);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void Tile::setFigure(const QString &figure)
{
    setText(figure);
    setAccessibleName(m_title + ": " + figure);
}

QSize Tile::sizeHint() const
{
    return {0, fontMetrics().height() * 5 / 2 + 16};
}

void Tile::paintEvent(QPaintEvent * /*event*/)
{
    const Colours &ink = colours();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(isChecked() ? ink.accent : ink.border);
    painter.setBrush(isChecked() ? ink.selection : underMouse() ? ink.sidebar : ink.panel);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);

    const QRect area = rect().adjusted(12, 8, -8, -8);
    const auto write = [&](const QString &line, const QFont &font, const QColor &colour,
                           Qt::Alignment where) {
        painter.setFont(font);
        painter.setPen(colour);
        painter.drawText(area, int(where),
                         painter.fontMetrics().elidedText(line, Qt::ElideRight, area.width()));
    };
    write(m_title, scaledFont(0.95, QFont::Medium), isChecked() ? ink.accent : ink.muted,
          Qt::AlignTop);
    write(text(), scaledFont(1.28, QFont::DemiBold), ink.text, Qt::AlignBottom);
}

} // namespace pipewright
