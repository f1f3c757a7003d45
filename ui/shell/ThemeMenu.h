#pragma once

class QMenu;
class QSettings;

namespace pipewright {

/// Applies the theme that `settings` holds. Call it before making the window.
void applySavedTheme(const QSettings &settings);

/// While the menu lasts, System follows the desktop as that changes.
void addThemeMenu(QMenu *parent, QSettings &settings);

} // namespace pipewright
