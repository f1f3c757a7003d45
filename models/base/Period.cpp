#include "models/base/Period.h"

#include "models/base/DisplayZone.h"
#include "models/base/Format.h"

#include <QLocale>

#include <array>

namespace pipewright {
namespace {

struct GridScale {
    Duration slot;
    Duration tickEvery;
};

constexpr std::array<GridScale, 8> gridScales{{{1min, 10min},
                                               {5min, 30min},
                                               {15min, 1h},
                                               {1h, 3h},
                                               {3h, 24h},
                                               {6h, 24h},
                                               {24h, 24h},
                                               {7 * 24h, 24h}}};
constexpr int mostSlots = 100;

bool startsDay(const QDateTime &time)
{
    return toInstant(time) == startOfDay(time.date());
}

QString dayText(const QDateTime &time)
{
    return QLocale(QLocale::English).toString(time.date(), "MMM d");
}

} // namespace

QString formatPeriod(const Period &period)
{
    const QDateTime start = wallClock(period.start);
    const QDateTime end = wallClock(period.end);
    const QDateTime last = end.addMSecs(-1);
    const bool oneDay = start.date() == last.date();
    if (startsDay(start) && startsDay(end))
        return oneDay ? dayText(start) : dayText(start) + " – " + dayText(last);
    return dayText(start) + start.toString(", HH:mm") + " – "
           + (oneDay ? QString() : dayText(end) + ", ") + end.toString("HH:mm");
}

TimeGrid::TimeGrid(const Period &period, Duration shortestSlot)
{
    const auto fits = [&](const GridScale &scale) {
        return scale.slot >= shortestSlot && (period.end - period.start) / scale.slot <= mostSlots;
    };
    const GridScale scale = *std::find_if(gridScales.begin(), gridScales.end() - 1, fits);
    m_slot = scale.slot;
    m_tickEvery = scale.tickEvery;

    // Each day is cut from its own start, since a day when the clocks change is not 24 hours long.
    QDate day = wallClock(period.start).date();
    if (m_slot > 24h)
        day = day.addDays(Qt::Monday - day.dayOfWeek());
    Instant edge = startOfDay(day);
    m_edges << edge;
    while (edge < period.end || m_edges.size() < 2) {
        const QDate nextDay = day.addDays(std::max<qint64>(m_slot / 24h, 1));
        const Instant midnight = startOfDay(nextDay);
        edge = m_slot < 24h ? std::min(edge + m_slot, midnight) : midnight;
        if (edge == midnight)
            day = nextDay;
        if (edge <= period.start)
            m_edges.clear();
        m_edges << edge;
    }
}

qsizetype TimeGrid::slotOf(Instant instant) const
{
    const qsizetype after = std::ranges::upper_bound(m_edges, instant) - m_edges.begin();
    return std::clamp<qsizetype>(after - 1, 0, size() - 1);
}

QString TimeGrid::slotText() const
{
    if (m_slot >= 24h)
        return m_slot == 24h ? "day" : "week";
    if (m_slot == 1h || m_slot == 1min)
        return m_slot == 1h ? "hour" : "minute";
    return formatDuration(m_slot);
}

QString TimeGrid::tick(qsizetype index) const
{
    const QDateTime start = wallClock(m_edges[index]);
    if (startsDay(start))
        return dayText(start);
    const bool isRound = Duration(start.time().msecsSinceStartOfDay()) % m_tickEvery == 0ms;
    return isRound ? start.toString("HH:mm") : QString();
}

} // namespace pipewright
