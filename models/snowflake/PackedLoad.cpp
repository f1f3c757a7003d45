#include "models/snowflake/PackedLoad.h"

namespace pipewright {

FileLoad PackedLoad::unpacked() const
{
    return {.path = path(),
            .status = status(),
            .rows = rows(),
            .rowsParsed = number(ParsedCount),
            .bytes = bytes(),
            .receivedAt = time(ReceivedAt),
            .loadedAt = loadedAt(),
            .error = m_page->errors.at(m_error),
            .origin = m_page->origins.at(m_origin)};
}

QList<PackedLoad> LoadPacker::pack(const QList<FileLoad> &loads)
{
    const auto count = [](std::optional<qint64> number) {
        return number.value_or(PackedLoad::unknown);
    };
    const auto moment = [](std::optional<Instant> time) {
        return time ? qint64{time->time_since_epoch().count()} : PackedLoad::unknown;
    };
    const QExplicitlySharedDataPointer<PackedLoad::Page> page(new PackedLoad::Page);
    QHash<const LoadOrigin *, quint32> originPlaces;
    QList<PackedLoad> packed;
    packed.reserve(loads.size());
    const QMutexLocker lock(&m_mutex);
    for (const FileLoad &load : loads) {
        PackedLoad &row = packed.emplace_back();
        row.m_page.reset(page.get());
        row.m_figures = {count(load.rows), count(load.rowsParsed), count(load.bytes),
                         moment(load.receivedAt), moment(load.loadedAt)};
        row.m_status = quint8(load.status);
        row.m_kind = quint8(load.kind());
        row.m_pathStart = quint32(page->paths.size());
        page->paths += load.path.toUtf8();
        row.m_pathSize = quint32(page->paths.size()) - row.m_pathStart;
        if (load.error) {
            row.m_error = quint32(page->errors.size());
            page->errors << shared(*load.error);
        }
        if (!originPlaces.contains(load.origin.get())) {
            originPlaces.insert(load.origin.get(), quint32(page->origins.size()));
            page->origins << shared(load.origin);
        }
        row.m_origin = originPlaces.value(load.origin.get());
    }
    page->paths.squeeze();
    return packed;
}

std::shared_ptr<const LoadOrigin>
LoadPacker::shared(const std::shared_ptr<const LoadOrigin> &origin)
{
    const size_t key = qHashMulti(0, origin->pipe.value_or(origin->table), origin->stageLocation);
    for (auto [known, end] = std::as_const(m_origins).equal_range(key); known != end; ++known) {
        if (**known == *origin)
            return *known;
    }
    return *m_origins.insert(key, origin);
}

std::shared_ptr<const LoadError> LoadPacker::shared(LoadError error)
{
    error.message = *m_texts.insert(error.message);
    error.column = *m_texts.insert(error.column);
    return std::make_shared<const LoadError>(std::move(error));
}

} // namespace pipewright
