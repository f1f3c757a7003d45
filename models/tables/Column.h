#pragma once

#include "models/base/Time.h"

#include <QList>
#include <QString>

#include <functional>
#include <optional>
#include <variant>

namespace pipewright {

/// What a piece of status means. The theme turns it into a colour.
enum class Tone { Neutral, Info, Good, Warning, Bad };

enum class CellStyle { Plain, Strong, Muted, Pill };

struct SparkBar {
    qint64 height = 0;
    bool isBad = false;
};
using Sparkline = QList<SparkBar>;

template <typename Row> using TextField = std::function<QString(const Row &)>;
template <typename Row> using BytesField = std::function<QByteArrayView(const Row &)>;
template <typename Row> using NumberField = std::function<std::optional<qint64>(const Row &)>;
template <typename Row> using TimeField = std::function<std::optional<Instant>(const Row &)>;

/// One column of a table. `field` and `detail` run on worker threads, so they may read only the
/// row. The other functions run on the GUI thread, and only for visible cells.
template <typename Row> struct Column {
    QString title;
    /// The raw value, for sorting, filtering and export. An empty optional shows as unknown.
    std::variant<TextField<Row>, NumberField<Row>, TimeField<Row>> field;
    int width = 12;       ///< In characters.
    bool stretch = false; ///< Shares the room that is left over, or missing.
    CellStyle style = CellStyle::Plain;
    TextField<Row> format; ///< Replaces the usual wording of a known value.
    std::function<Tone(const Row &)> tone;
    QString detailTitle;   ///< Heads `detail` in exports.
    TextField<Row> detail; ///< A second line.
    TextField<Row> toolTip;
    int decimals = 0; ///< A number counts in units of this decimal place. Exports put the point in.
    std::function<Sparkline(const Row &)> sparkline; ///< Drawn in place of the value, unless empty.
    bool isOptional = false; ///< Shown while there is room, until the user chooses columns.
    /// Puts a box before the text. None for a row that cannot be ticked.
    std::function<std::optional<bool>(const Row &)> isTicked;
    /// The text of `field`, if the row keeps it as UTF-8. It runs on worker threads.
    BytesField<Row> utf8;
};

/// A row whose type only its Table knows. Erasing it keeps the model out of the templates.
using AnyRow = const void *;
using AnyColumn = Column<AnyRow>;

} // namespace pipewright
