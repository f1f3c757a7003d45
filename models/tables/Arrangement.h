#pragma once

#include "models/tables/Sorting.h"

namespace pipewright {

/// The rows of a table as one view shows them.
struct Arrangement {
    RowStore rows;
    Sorting sorting;
    /// Every row, in order. The next arrangement shares it if only the filter has changed.
    std::shared_ptr<const std::vector<int>> sorted;
    std::vector<int> shown; ///< Those of `sorted` that pass the filter.
    /// For each row that the previous arrangement showed, where it is now, or -1.
    std::vector<int> moved;
    bool keepsPlaces = true; ///< `moved` moves nothing.

    int count() const { return int(shown.size()); }
    AnyRow at(int position) const { return rows.at(shown[size_t(position)]); }
};

struct ArrangeRequest {
    RowStore rows;
    QList<AnyColumn> columns;
    QString filter; ///< Each word must occur in some text column.
    std::function<bool(AnyRow)> predicate;
    Sorting sorting;
    /// Tells which rows are the same as before. Without it, rows may only have been appended.
    TextField<AnyRow> key;
    bool indexesAhead = false; ///< So that the first letter of a filter does not wait for it.
};

/// Safe on any thread. Returns null when cancelled.
std::shared_ptr<const Arrangement> arrange(const ArrangeRequest &request,
                                           const Arrangement &previous, const CancelToken &cancel);

} // namespace pipewright
