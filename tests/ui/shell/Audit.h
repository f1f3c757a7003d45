#pragma once

#include <QStringList>

class QWidget;

namespace pipewright::test {

// Each returns a line for every fault in the window as it stands.

/// Controls for which a screen reader would have no name.
QStringList unnamedControls(const QWidget *window);
/// Controls that pressing Tab over and over never comes to. It moves the focus.
QStringList unreachableControls(QWidget *window);
/// Controls that are too small for their text, or that stick out of what holds them.
QStringList clippedControls(const QWidget *window);
/// Shortcuts with two owners, and letters that are underlined twice in one menu.
QStringList clashingKeys(const QWidget *window);

} // namespace pipewright::test
