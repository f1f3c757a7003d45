#pragma once

#include "ui/shell/Workbench.h"

namespace pipewright {

/// Where the window was, and which pane it showed. Tables and splitters remember themselves.
class WindowMemory
{
public:
    explicit WindowMemory(QSettings &settings) : m_settings(settings) {}

    void savePlace(const QWidget &window) const;
    /// Wholly on a screen that is there now.
    void restorePlace(QWidget &window) const;

    void savePane(PaneId id) const;
    PaneId pane() const;

private:
    QSettings &m_settings;
};

} // namespace pipewright
