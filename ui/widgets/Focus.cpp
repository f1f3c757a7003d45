#include "ui/widgets/Focus.h"

#include "ui/widgets/Layouts.h"
#include "ui/widgets/Theme.h"

#include <QAbstractButton>
#include <QApplication>
#include <QButtonGroup>
#include <QPainter>
#include <QScrollArea>
#include <QScrollBar>
#include <QTableView>

namespace pipewright {
namespace {

bool isTabStop(const QWidget *widget)
{
    if (widget->focusProxy())
        return false;
    // One stop for a row of chips, along which the arrow keys move.
    if (const auto *button = qobject_cast<const QAbstractButton *>(widget);
        button && button->group() && button->group()->checkedButton())
        return button->isChecked();
    if (const auto *area = qobject_cast<const QScrollArea *>(widget))
        return area->verticalScrollBar()->maximum() > 0;
    return (widget->focusPolicy() & Qt::TabFocus) != 0;
}

void addLaidOut(const QLayout *layout, QWidgetList &into)
{
    for (int index = 0; layout && index < layout->count(); ++index) {
        QLayoutItem *item = layout->itemAt(index);
        if (item->widget())
            into << item->widget();
        else
            addLaidOut(item->layout(), into);
    }
}

/// Those of its layout, and then any others from the top left.
QWidgetList childrenInOrder(const QWidget *parent)
{
    QWidgetList laidOut;
    addLaidOut(parent->layout(), laidOut);
    QWidgetList others = parent->findChildren<QWidget *>(Qt::FindDirectChildrenOnly);
    others.removeIf([&](QWidget *child) { return child->isWindow() || laidOut.contains(child); });
    std::ranges::sort(others, {},
                      [](const QWidget *child) { return std::pair(child->y(), child->x()); });
    return laidOut + others;
}

void addUsable(const QWidget *parent, QWidgetList &into)
{
    for (QWidget *child : childrenInOrder(parent)) {
        if (child->isHidden() || !child->isEnabled())
            continue;
        into << child;
        addUsable(child, into);
    }
}

class FocusOutline : public QWidget
{
public:
    explicit FocusOutline(QWidget *focused)
        : QWidget(focused), m_table(qobject_cast<QTableView *>(focused))
    {
        setAttribute(Qt::WA_TransparentForMouseEvents);
        setGeometry(focused->rect());
        if (m_table)
            connect(m_table->selectionModel(), &QItemSelectionModel::currentChanged, this,
                    [this] { update(); });
    }

protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        // The inner line shows on a button that is itself in the accent colour.
        painter.setPen(QPen(colours().surface, 1));
        painter.drawRoundedRect(QRectF(rect()).adjusted(2.5, 2.5, -2.5, -2.5), 4, 4);
        painter.setPen(QPen(colours().accent, 2));
        painter.drawRoundedRect(rect().adjusted(1, 1, -1, -1), 5, 5);
        if (!m_table || !m_table->currentIndex().isValid())
            return;
        const QRect rows = m_table->viewport()->geometry();
        const int row = m_table->currentIndex().row();
        painter.setClipRect(rows);
        painter.fillRect(rows.left(), rows.top() + m_table->rowViewportPosition(row), 6,
                         m_table->rowHeight(row), colours().accent);
    }

private:
    const QTableView *m_table;
};

} // namespace

QWidgetList tabStops(QWidget *area)
{
    QWidgetList stops;
    addUsable(area, stops);
    stops.removeIf(std::not_fn(isTabStop));
    return stops;
}

bool moveFocus(QWidget *window, bool forwards)
{
    QWidgetList all{window};
    addUsable(window, all);
    const qsizetype from = all.indexOf(window->focusWidget());
    for (qsizetype step = 1; from >= 0 && step < all.size(); ++step) {
        QWidget *next = all[(from + (forwards ? step : all.size() - step)) % all.size()];
        if (isTabStop(next)) {
            next->setFocus(forwards ? Qt::TabFocusReason : Qt::BacktabFocusReason);
            return true;
        }
    }
    return false;
}

FocusRing::FocusRing(QObject *parent) : QObject(parent)
{
    connect(qApp, &QApplication::focusChanged, this,
            [this](QWidget *, QWidget *now) { surround(now); });
}

void FocusRing::surround(QWidget *focused)
{
    if (QWidget *outline = std::exchange(m_outline, nullptr)) {
        outline->hide();
        outline->deleteLater();
    }
    if (!focused)
        return;
    if (QGuiApplication::mouseButtons() != Qt::NoButton)
        focused->window()->setAttribute(Qt::WA_KeyboardFocusChange, false);
    if (!focused->window()->testAttribute(Qt::WA_KeyboardFocusChange) || !isTabStop(focused))
        return;
    m_outline = named("focusRing", new FocusOutline(focused));
    m_outline->show();
    focused->installEventFilter(this);
}

bool FocusRing::eventFilter(QObject *watched, QEvent *event)
{
    if (event->type() == QEvent::Resize && m_outline && watched == m_outline->parent())
        m_outline->setGeometry(m_outline->parentWidget()->rect());
    return false;
}

} // namespace pipewright
