#pragma once

#include "models/tables/Column.h"

#include <QHash>
#include <QWidget>

class QBoxLayout;
class QMenu;

namespace pipewright {

class ConnectionButton;
class PaneButton;

/// The connection switcher, and a button for each pane.
class Sidebar : public QWidget
{
public:
    explicit Sidebar(QMenu *connections);

    void showConnection(const QString &name, const QString &caption, Tone tone);
    /// `show` is a checkable action.
    void addPane(QAction *show);
    /// A count of things that need attention; zero hides it.
    void setBadge(const QAction *show, qsizetype count);
    void addFooter(QAction *action);
    /// A quiet footer that spells out the action's shortcut.
    void addReminder(QAction *action);

private:
    ConnectionButton *m_connection;
    QBoxLayout *m_panes;
    QBoxLayout *m_footer;
    QHash<const QAction *, PaneButton *> m_buttons;
};

} // namespace pipewright
