#pragma once

#include "models/tables/Table.h"
#include "ui/shell/Places.h"

#include <QDialog>

class QLabel;
class QLineEdit;

namespace pipewright {

class TableView;

/// Ctrl+P: a few letters lead to any pipe, stage, pane or action. It deletes itself when closed.
class GoToBox : public QDialog
{
    Q_OBJECT

public:
    /// Call show(). It sits over the top of `window`.
    explicit GoToBox(QWidget *window);

    /// Keeps what is typed, and the row that is chosen.
    void setPlaces(QList<Place> places);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void showMatches();
    void explain();
    const Place *chosen() const;
    void go();

    QList<Place> m_places;
    qsizetype m_matchCount = 0;
    QLineEdit *m_query;
    Table<Place> *m_matches;
    TableView *m_view;
    QLabel *m_hint;
};

} // namespace pipewright
