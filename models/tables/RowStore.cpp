#include "models/tables/RowStore.h"

#include <algorithm>

namespace pipewright {

RowBlock::RowBlock(Chunk chunk, qsizetype offset, int first)
    : m_chunk(std::move(chunk)), m_offset(offset), m_first(first),
      m_size(int(std::min<qsizetype>(m_chunk.count - offset, TextIndex::mostRows)))
{}

const TextIndex &RowBlock::indexOf(const TextSource &source) const
{
    const std::scoped_lock lock(m_mutex);
    const auto textOf = [&](int row) { return source.read(at(row)); };
    std::function<QByteArrayView(int)> bytesOf;
    if (source.utf8)
        bytesOf = [this, utf8 = source.utf8](int row) { return utf8(at(row)); };
    return m_indexes.try_emplace({source.column, source.isDetail}, m_size, textOf, bytesOf)
        .first->second;
}

void RowStore::append(const Chunk &chunk)
{
    m_chunks << chunk;
    for (qsizetype offset = 0; offset < chunk.count; offset += m_blocks.constLast()->size())
        m_blocks << std::make_shared<const RowBlock>(chunk, offset, size());
}

int RowStore::size() const
{
    return m_blocks.isEmpty() ? 0 : m_blocks.last()->first() + m_blocks.last()->size();
}

AnyRow RowStore::at(int row) const
{
    const RowBlock &block =
        **std::prev(std::ranges::upper_bound(m_blocks, row, {}, &RowBlock::first));
    return block.at(row - block.first());
}

} // namespace pipewright
