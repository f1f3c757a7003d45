#include "tests/ui/shell/Audit.h"

#include <QTest>
#include <QtWidgets>

namespace pipewright::test {

namespace {

template <typename... Kinds> bool isOneOf(const QWidget *widget)
{
    return (qobject_cast<const Kinds *>(widget) || ...);
}

bool isControl(const QWidget *widget)
{
    return isOneOf<QAbstractButton, QLineEdit, QComboBox, QAbstractSpinBox, QTabBar, QPlainTextEdit,
                   QAbstractItemView, QGraphicsView>(widget);
}

/// The parts of a control, such as a field's clear button, are left to Qt.
QWidgetList controlsOf(const QWidget *window)
{
    QWidgetList controls = window->findChildren<QWidget *>();
    controls.removeIf([window](const QWidget *widget) {
        return !widget->isVisible() || widget->window() != window || !isControl(widget)
               || isControl(widget->parentWidget());
    });
    return controls;
}

QString spokenName(QWidget *control)
{
    // In place of a combo box's name, Qt on Linux gives its value.
    return qobject_cast<QComboBox *>(control)
               ? control->accessibleName()
               : QAccessible::queryAccessibleInterface(control)->text(QAccessible::Name).trimmed();
}

QString described(QWidget *control)
{
    return QString("%1 %2 '%3'")
        .arg(control->metaObject()->className(), control->objectName(), spokenName(control));
}

bool sticksOut(const QWidget *control)
{
    QRect area = control->rect();
    for (const QWidget *inner = control; !inner->isWindow(); inner = inner->parentWidget()) {
        const QWidget *outer = inner->parentWidget();
        area.translate(inner->pos());
        if (qobject_cast<QScrollArea *>(outer->parentWidget())) // it can be scrolled to
            return area.left() < 0 || area.right() >= outer->width();
        if (!outer->rect().contains(area))
            return true;
    }
    return false;
}

} // namespace

QStringList unnamedControls(const QWidget *window)
{
    QStringList faults;
    if (window->windowTitle().isEmpty())
        faults << "unnamed: the window";
    for (QWidget *control : controlsOf(window)) {
        if (spokenName(control).isEmpty())
            faults << "unnamed: " + described(control);
    }
    return faults;
}

QStringList unreachableControls(QWidget *window)
{
    QSet<const QWidget *> reached;
    // A date keeps the focus while Tab passes through its parts.
    for (int idle = 0; idle < 10; ++idle) {
        QTest::keyClick(window->focusWidget() ? window->focusWidget() : window, Qt::Key_Tab);
        if (const QWidget *at = window->focusWidget(); at && !reached.contains(at)) {
            reached << at;
            idle = 0;
        }
    }

    QStringList faults;
    for (QWidget *control : controlsOf(window)) {
        const auto *button = qobject_cast<QAbstractButton *>(control);
        // The arrow keys move within a group, and from the go-to box's query to its matches.
        const QWidget *stop = button && button->group() ? button->group()->checkedButton()
                              : control->objectName() == "goTo.matches"
                                  ? window->findChild<QWidget *>("goTo.query")
                                  : control;
        if (control->isEnabled() && !reached.contains(stop))
            faults << "unreachable: " + described(control);
    }
    return faults;
}

QStringList clippedControls(const QWidget *window)
{
    QStringList faults;
    for (QWidget *control : controlsOf(window)) {
        const QSize least = isOneOf<QPushButton, QCheckBox>(control)
                                ? control->sizeHint().boundedTo(control->maximumSize())
                                : QSize(40, control->fontMetrics().height());
        if (sticksOut(control) || control->width() < least.width()
            || control->height() < least.height())
            faults << "clipped: " + described(control);
    }
    return faults;
}

QStringList clashingKeys(const QWidget *window)
{
    QMultiMap<QString, QString> owners;
    const auto claim = [&](const QString &scope, const QKeySequence &keys, const QString &owner) {
        if (!keys.isEmpty())
            owners.insert(scope + keys.toString(), owner);
    };
    for (const QAction *action : window->findChildren<QAction *>()) {
        for (const QKeySequence &keys : action->shortcuts())
            claim({}, keys, action->text());
    }
    for (const QShortcut *shortcut : window->findChildren<QShortcut *>()) {
        if (shortcut->context() == Qt::WindowShortcut)
            claim({}, shortcut->key(), shortcut->parent()->objectName());
    }
    for (const QWidget *widget : window->findChildren<QWidget *>()) {
        const auto *menu = qobject_cast<const QMenu *>(widget);
        if (const auto *button = qobject_cast<const QAbstractButton *>(widget))
            claim({}, button->shortcut(), button->text());
        if (!menu && !qobject_cast<const QMenuBar *>(widget))
            continue;
        for (const QAction *entry : widget->actions())
            claim(menu ? menu->title() + ' ' : QString(), QKeySequence::mnemonic(entry->text()),
                  entry->text());
    }

    QStringList faults;
    for (const QString &keys : owners.uniqueKeys()) {
        if (owners.count(keys) > 1)
            faults << "clash: " + keys + " is " + owners.values(keys).join(" and ");
    }
    return faults;
}

} // namespace pipewright::test
