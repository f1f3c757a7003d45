#pragma once

#include <QMenu>

#include <functional>

class QSettings;

namespace pipewright {

/// A setting that is one of a few words, the first unless another has been chosen.
struct ChoiceSetting {
    struct Option {
        QString word; ///< As the settings keep it.
        QString title;
    };

    QString name; ///< Its key is `window/name`, and each option's action is `name.word`.
    QList<Option> options;

    qsizetype chosenIn(const QSettings &settings) const;
    /// Saves each choice, and then calls `apply`.
    QMenu *addMenu(QMenu *parent, const QString &title, QSettings &settings,
                   const std::function<void()> &apply) const;
};

} // namespace pipewright
