#pragma once

#include "models/tables/Column.h"
#include "models/tables/TextIndex.h"

#include <map>
#include <memory>
#include <mutex>

namespace pipewright {

/// Rows that never change once made, so workers and the GUI thread can share them.
struct Chunk {
    std::shared_ptr<const void> owner;
    qsizetype count = 0;
    AnyRow (*at)(const void *owner, qsizetype index) = nullptr;
};

/// A column's text, or its second line.
struct TextSource {
    int column = 0;
    bool isDetail = false;
    TextField<AnyRow> read;
    BytesField<AnyRow> utf8;
};

/// Some neighbouring rows of one chunk, and the indexes of their text. Safe on any thread.
class RowBlock
{
public:
    RowBlock(Chunk chunk, qsizetype offset, int first);

    /// The number of its first row in the store.
    int first() const { return m_first; }
    int size() const { return m_size; }
    AnyRow at(int row) const { return m_chunk.at(m_chunk.owner.get(), m_offset + row); }

    /// Made on first use, and kept.
    const TextIndex &indexOf(const TextSource &source) const;

private:
    Chunk m_chunk;
    qsizetype m_offset;
    int m_first;
    int m_size;
    mutable std::mutex m_mutex;
    mutable std::map<std::pair<int, bool>, TextIndex> m_indexes;
};

/// All the rows of a table, numbered in the order they arrived. A copy is a cheap snapshot.
class RowStore
{
public:
    void append(const Chunk &chunk);

    int size() const;
    AnyRow at(int row) const;
    const QList<Chunk> &chunks() const { return m_chunks; }
    const QList<std::shared_ptr<const RowBlock>> &blocks() const { return m_blocks; }

private:
    QList<Chunk> m_chunks;
    QList<std::shared_ptr<const RowBlock>> m_blocks;
};

} // namespace pipewright
