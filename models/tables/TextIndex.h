#pragma once

#include <QByteArrayMatcher>
#include <QString>

#include <functional>
#include <span>
#include <vector>

namespace pipewright {

/// One text field of some rows, laid out for searching and sorting. Each distinct text stands once,
/// case-folded, in a single run of bytes, so that a search is one scan and calls no column.
class TextIndex
{
public:
    static constexpr int mostRows = 1 << 16;

    TextIndex(int rows, const std::function<QString(int row)> &textOf);

    static QByteArray folded(const QString &text) { return text.toCaseFolded().toUtf8(); }

    QByteArrayView at(int row) const
    {
        const size_t text = m_textOfRow[size_t(row)];
        return {m_texts.constData() + m_starts[text], m_starts[text + 1] - m_starts[text] - 1};
    }

    /// Sets the flag of each row whose text holds `word`, which is folded and has no space.
    void markRowsWith(const QByteArrayMatcher &word, std::span<char> flags) const;

private:
    QByteArray m_texts; ///< A space ends each, so no word can match across two.
    std::vector<quint32> m_starts{0};
    std::vector<quint16> m_textOfRow;
};

} // namespace pipewright
