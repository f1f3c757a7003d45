#include "models/tables/Sorting.h"

#include "models/base/Overloaded.h"

#include <QtEndian>

#include <algorithm>
#include <numeric>

namespace pipewright {
namespace {

/// Every kind of value is sorted as unsigned numbers, so that comparing follows no pointer.
class RowSorter
{
public:
    RowSorter(const RowStore &rows, Qt::SortOrder order)
        : m_blocks(rows.blocks()), m_flip(order == Qt::AscendingOrder ? 0 : ~quint64{0})
    {
        m_known.reserve(size_t(rows.size()));
    }

    template <typename Field> void byValue(const Field &field)
    {
        constexpr quint64 signBit = quint64{1} << 63;
        gather([&](int block, int row) {
            const auto value = field(m_blocks[block]->at(row));
            return value ? std::optional(quint64(numberOf(*value)) ^ signBit ^ m_flip)
                         : std::nullopt;
        });
        sort(m_known);
    }

    /// By the first eight bytes, then each run that shares them by the next eight.
    void byText(const TextSource &source, const CancelToken &cancel)
    {
        for (const auto &block : m_blocks) {
            if (cancel.stop_requested())
                return;
            m_indexes.push_back(&block->indexOf(source));
        }
        gather([this](int block, int row) {
            return m_indexes[size_t(block)]->at(row).isEmpty() ? std::nullopt
                                                               : std::optional<quint64>(0);
        });
        std::vector<std::pair<std::span<Entry>, qsizetype>> ties{{m_known, 0}};
        while (!ties.empty() && !cancel.stop_requested()) {
            const auto [entries, offset] = ties.back();
            ties.pop_back();
            const bool hasMore = readKeys(entries, offset);
            sort(entries);
            for (auto start = entries.begin(); hasMore && start != entries.end();) {
                const auto end = std::find_if(start, entries.end(), [&](const Entry &entry) {
                    return entry.key != start->key;
                });
                if (end - start > 1)
                    ties.emplace_back(std::span(start, end), offset + keyBytes);
                start = end;
            }
        }
    }

    std::vector<int> order() const
    {
        std::vector<int> rows;
        rows.reserve(m_known.size() + m_unknown.size());
        for (const Entry &entry : m_known)
            rows.push_back(entry.row);
        rows.insert(rows.end(), m_unknown.begin(), m_unknown.end());
        return rows;
    }

private:
    struct Entry {
        quint64 key;
        int row;
        int block;
    };
    static constexpr qsizetype keyBytes = sizeof(quint64);

    static qint64 numberOf(qint64 number) { return number; }
    static qint64 numberOf(Instant time) { return time.time_since_epoch().count(); }

    static void sort(std::span<Entry> entries)
    {
        const auto precedes = [](const Entry &a, const Entry &b) {
            return a.key != b.key ? a.key < b.key : a.row < b.row;
        };
        if (!std::is_sorted(entries.begin(), entries.end(), precedes))
            std::sort(entries.begin(), entries.end(), precedes);
    }

    template <typename KeyOf> void gather(KeyOf keyOf)
    {
        for (int block = 0; block < m_blocks.size(); ++block) {
            const int first = m_blocks[block]->first();
            for (int row = 0; row < m_blocks[block]->size(); ++row) {
                if (const std::optional<quint64> key = keyOf(block, row))
                    m_known.push_back({*key, first + row, block});
                else
                    m_unknown.push_back(first + row);
            }
        }
    }

    /// Says whether any text goes on past this key.
    bool readKeys(std::span<Entry> entries, qsizetype offset) const
    {
        bool hasMore = false;
        for (Entry &entry : entries) {
            const QByteArrayView text =
                m_indexes[size_t(entry.block)]->at(entry.row - m_blocks[entry.block]->first());
            std::array<char, keyBytes> bytes{};
            if (text.size() > offset)
                std::copy_n(text.data() + offset, std::min(keyBytes, text.size() - offset),
                            bytes.data());
            entry.key = withoutAsciiCapitals(qFromBigEndian<quint64>(bytes.data())) ^ m_flip;
            hasMore = hasMore || text.size() > offset + keyBytes;
        }
        return hasMore;
    }

    const QList<std::shared_ptr<const RowBlock>> &m_blocks;
    quint64 m_flip;
    std::vector<const TextIndex *> m_indexes;
    std::vector<Entry> m_known;
    std::vector<int> m_unknown;
};

} // namespace

std::vector<int> sortedRows(const RowStore &rows, const QList<AnyColumn> &columns, Sorting sorting,
                            const CancelToken &cancel)
{
    if (sorting.column < 0 || sorting.column >= columns.size()) {
        std::vector<int> arrival(size_t(rows.size()));
        std::iota(arrival.begin(), arrival.end(), 0);
        return arrival;
    }
    RowSorter sorter(rows, sorting.order);
    std::visit(Overloaded{[&](const TextField<AnyRow> &field) {
                              sorter.byText(
                                  {sorting.column, false, field, columns[sorting.column].utf8},
                                  cancel);
                          },
                          [&](const auto &field) { sorter.byValue(field); }},
               columns[sorting.column].field);
    return sorter.order();
}

} // namespace pipewright
