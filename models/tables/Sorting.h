#pragma once

#include "models/base/Cancel.h"
#include "models/tables/RowStore.h"

namespace pipewright {

struct Sorting {
    int column = -1; ///< None keeps the order of arrival.
    Qt::SortOrder order = Qt::AscendingOrder;

    bool operator==(const Sorting &) const = default;
};

/// The number of every row. Equal rows keep their order, text ignores letter case, and unknown
/// values come last either way. Once cancelled, the result is of no use.
std::vector<int> sortedRows(const RowStore &rows, const QList<AnyColumn> &columns, Sorting sorting,
                            const CancelToken &cancel);

} // namespace pipewright
