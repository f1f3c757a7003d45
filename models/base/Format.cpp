#include "models/base/Format.h"

#include "models/base/DisplayZone.h"

#include <QLocale>

namespace pipewright {

QString formatCount(qint64 count)
{
    return QLocale(QLocale::English).toString(count);
}

QString countOf(qint64 count, const QString &singular)
{
    return formatCount(count) + u' ' + singular + (count == 1 ? "" : "s");
}

QString formatBytes(qint64 bytes)
{
    if (bytes < 1000)
        return QString("%1 B").arg(bytes);
    return QLocale(QLocale::English).formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

QString formatDuration(Duration duration)
{
    if (duration < 1s)
        return QString("%1 ms").arg(duration.count());
    if (duration < 1min)
        return QString("%1 s").arg(duration / 1s);
    if (duration < 1h)
        return QString("%1 min").arg(duration / 1min);
    if (duration < 48h)
        return QString("%1 h").arg(duration / 1h);
    return QString("%1 d").arg(duration / 24h);
}

QString formatAge(Instant then, Instant now)
{
    return now - then < 1s ? QString("just now") : formatDuration(now - then) + " ago";
}

QString formatLocalTime(Instant instant)
{
    return wallClock(instant).toString("yyyy-MM-dd HH:mm:ss");
}

} // namespace pipewright
