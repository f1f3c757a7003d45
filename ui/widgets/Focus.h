#pragma once

#include <QPointer>
#include <QWidget>

namespace pipewright {

/// The controls inside `area` that Tab stops at, in the order in which they are laid out.
QWidgetList tabStops(QWidget *area);

/// For a window's focusNextPrevChild(). Qt's own order is that in which widgets were made, which
/// puts a row that arrived late after everything else. False if Qt should decide after all.
bool moveFocus(QWidget *window, bool forwards);

/// Once the keyboard has moved the focus in a window, outlines whatever has it, and a table's
/// current row. One serves the whole application.
class FocusRing : public QObject
{
public:
    explicit FocusRing(QObject *parent);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void surround(QWidget *focused);

    QPointer<QWidget> m_outline;
};

} // namespace pipewright
