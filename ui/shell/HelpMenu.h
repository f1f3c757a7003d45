#pragma once

class QMenuBar;

namespace pipewright {

/// Keyboard shortcuts, listed from the actions in `bar` when asked for, and About.
void addHelpMenu(QMenuBar *bar);

} // namespace pipewright
