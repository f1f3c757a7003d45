#pragma once

class QMenu;
class QSettings;

namespace pipewright {

/// Applies the zone that `settings` holds, and adds the menu that changes it.
QMenu *addTimesMenu(QMenu *parent, QSettings &settings);

} // namespace pipewright
