#include "models/tables/Arrangement.h"

#include <QHash>

#include <algorithm>

namespace pipewright {
namespace {

QList<TextSource> searchedText(const QList<AnyColumn> &columns)
{
    QList<TextSource> sources;
    for (int column = 0; column < columns.size(); ++column) {
        if (const auto *text = std::get_if<TextField<AnyRow>>(&columns[column].field))
            sources << TextSource{column, false, *text, columns[column].utf8};
        if (columns[column].detail)
            sources << TextSource{column, true, columns[column].detail};
    }
    return sources;
}

/// A flag for each row: whether it is to be shown.
std::vector<char> passingRows(const ArrangeRequest &request, const CancelToken &cancel)
{
    const QList<TextSource> sources = searchedText(request.columns);
    std::vector<SearchWord> words;
    for (const QString &word : request.filter.split(u' ', Qt::SkipEmptyParts))
        words.emplace_back(word);

    std::vector<char> passing(size_t(request.rows.size()), 1);
    std::vector<char> holdsWord;
    for (const auto &block : request.rows.blocks()) {
        if (cancel.stop_requested())
            break;
        const auto flags =
            std::span(passing).subspan(size_t(block->first()), size_t(block->size()));
        for (qsizetype source = 0; request.indexesAhead && source < sources.size(); ++source)
            block->indexOf(sources[source]);
        for (const SearchWord &word : words) {
            holdsWord.assign(flags.size(), 0);
            for (const TextSource &source : sources)
                block->indexOf(source).markRowsWith(word, holdsWord);
            std::ranges::transform(flags, holdsWord, flags.begin(), std::bit_and<char>());
        }
        for (size_t row = 0; request.predicate && row < flags.size(); ++row)
            flags[row] = char(flags[row] && request.predicate(block->at(int(row))));
    }
    return passing;
}

void trackMoves(Arrangement &result, const Arrangement &previous, const TextField<AnyRow> &key)
{
    result.moved.reserve(previous.shown.size());
    if (key) {
        QHash<QString, int> places;
        places.reserve(result.count());
        for (int position = 0; position < result.count(); ++position)
            places.insert(key(result.at(position)), position);
        for (int position = 0; position < previous.count(); ++position)
            result.moved.push_back(places.value(key(previous.at(position)), -1));
    } else {
        std::vector<int> places(size_t(result.rows.size()), -1);
        for (int position = 0; position < result.count(); ++position)
            places[size_t(result.shown[size_t(position)])] = position;
        for (const int index : previous.shown)
            result.moved.push_back(places[size_t(index)]);
    }
    for (int position = 0; position < previous.count() && result.keepsPlaces; ++position)
        result.keepsPlaces = result.moved[size_t(position)] == position;
}

} // namespace

std::shared_ptr<const Arrangement> arrange(const ArrangeRequest &request,
                                           const Arrangement &previous, const CancelToken &cancel)
{
    auto result = std::make_shared<Arrangement>();
    result->rows = request.rows;
    result->sorting = request.sorting;
    const bool keepsOrder = previous.sorted && previous.sorting == request.sorting
                            && previous.rows.blocks() == request.rows.blocks();
    result->sorted = keepsOrder ? previous.sorted
                                : std::make_shared<const std::vector<int>>(sortedRows(
                                      request.rows, request.columns, request.sorting, cancel));
    const std::vector<char> passing = passingRows(request, cancel);
    if (cancel.stop_requested())
        return nullptr;
    result->shown.reserve(size_t(std::ranges::count(passing, 1)));
    std::ranges::copy_if(*result->sorted, std::back_inserter(result->shown),
                         [&](int row) { return passing[size_t(row)]; });
    trackMoves(*result, previous, request.key);
    return result;
}

} // namespace pipewright
