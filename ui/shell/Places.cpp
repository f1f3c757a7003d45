#include "ui/shell/Places.h"

#include "ui/widgets/Buttons.h"

#include <QMenu>
#include <QMenuBar>
#include <QPointer>

namespace pipewright {
namespace {

void addMenuPlaces(const QList<QAction *> &actions, const QStringList &path, QList<Place> &into)
{
    for (QAction *action : actions) {
        if (action->isVisible() && action->menu())
            addMenuPlaces(action->menu()->actions(), path + QStringList{titleOf(action)}, into);
        // Unnamed ones come and go as their menu opens.
        if (!action->isVisible() || action->menu() || action->objectName().isEmpty())
            continue;
        Place place{.id = action->objectName(),
                    .title = titleOf(action),
                    .where = path.join(" › "),
                    .keys = action->shortcut().toString(QKeySequence::NativeText)};
        if (action->isEnabled())
            place.go = [action = QPointer(action)] {
                if (action && action->isEnabled())
                    action->trigger();
            };
        else
            place.status = {QObject::tr("Unavailable")};
        into << place;
    }
}

/// Lower-case words, each after one space.
QString searchable(QString text)
{
    for (QChar &letter : text)
        letter =
            letter.isLetterOrNumber() || letter.isSurrogate() ? letter.toCaseFolded() : QChar(u' ');
    return u' ' + text.simplified();
}

bool holdsInOrder(const QString &text, const QString &letters)
{
    qsizetype at = -1;
    return std::ranges::all_of(letters, [&](QChar letter) {
        at = text.indexOf(letter, at + 1);
        return at >= 0;
    });
}

/// Lower is better.
std::optional<int> distanceOf(const QString &word, const QString &title, const QString &context)
{
    if (const qsizetype at = title.indexOf(u' ' + word); at >= 0)
        return at == 0 ? 1 : 2;
    if (title.contains(word))
        return 3;
    if (context.contains(u' ' + word))
        return 4;
    return holdsInOrder(title, word) ? std::optional(20) : std::nullopt;
}

std::optional<int> distanceOf(const Place &place, const QString &query, const QStringList &words)
{
    const QString title = searchable(place.title);
    const QString where = searchable(place.where);
    if (query.endsWith(title) && (where + title).endsWith(query))
        return 0;
    const QString context = where + searchable(place.status.word);
    int sum = 0;
    for (const QString &word : words) {
        const std::optional<int> distance = distanceOf(word, title, context);
        if (!distance)
            return std::nullopt;
        sum += *distance;
    }
    return sum;
}

} // namespace

QList<Place> placesInMenus(const QMenuBar *bar)
{
    QList<Place> places;
    addMenuPlaces(bar->actions(), {}, places);
    return places;
}

QList<Place> rankPlaces(const QList<Place> &places, const QString &query)
{
    const QString wanted = searchable(query);
    const QStringList words = wanted.split(u' ', Qt::SkipEmptyParts);
    std::vector<std::tuple<int, bool, qsizetype>> order;
    for (qsizetype index = 0; index < places.size(); ++index) {
        if (const std::optional<int> distance = distanceOf(places[index], wanted, words))
            order.emplace_back(*distance, !places[index].go, index);
    }
    std::ranges::sort(order);
    QList<Place> ranked;
    for (const auto &[distance, isUnavailable, index] : order)
        ranked << places[index];
    return ranked;
}

} // namespace pipewright
