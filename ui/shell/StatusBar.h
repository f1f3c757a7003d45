#pragma once

#include "models/workspace/Workspace.h"

#include <QPointer>
#include <QStatusBar>

class QLabel;
class QMenu;
class QPushButton;

namespace pipewright {

/// Who is signed in, how old the data is, and which zone times are in.
class StatusBar : public QStatusBar
{
    Q_OBJECT

public:
    StatusBar();

    void setTimesMenu(QMenu *menu);
    /// `workspace` is null for no connection.
    void follow(Workspace *workspace, bool isSandbox);

private:
    void refresh();
    QString ageText() const;

    QPointer<Workspace> m_workspace;
    bool m_isSandbox = false;
    QLabel *m_who;
    QLabel *m_age;
    QPushButton *m_zone;
};

} // namespace pipewright
