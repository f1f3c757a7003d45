#pragma once

#include "ui/widgets/Pill.h"

#include <functional>

class QMenuBar;

namespace pipewright {

/// Somewhere to go, or something to do, from the go-to box.
struct Place {
    QString id;
    QString title;
    QString where; ///< Its kind and schema, or the menu that holds it.
    Status status;
    QString keys;
    std::function<void()> go; ///< Null for an action that cannot run now.
};

/// Every action in the menu bar that is not hidden, in menu order.
QList<Place> placesInMenus(const QMenuBar *bar);

/// Those that match every word, best first and otherwise in their own order. Case and punctuation
/// do not count. A name beats its start, a word of it, a part of it, where it is, and its letters
/// with gaps between.
QList<Place> rankPlaces(const QList<Place> &places, const QString &query);

} // namespace pipewright
