#include "models/tables/TextIndex.h"

#include <QHash>

namespace pipewright {

TextIndex::TextIndex(int rows, const std::function<QString(int row)> &textOf,
                     std::function<QByteArrayView(int row)> bytesOf)
{
    Q_ASSERT(rows <= mostRows);
    bool isAscii = bytesOf != nullptr;
    for (int row = 0; isAscii && row < rows; ++row)
        isAscii = std::ranges::all_of(bytesOf(row), [](uchar byte) { return byte < 0x80; });
    if (isAscii) {
        m_borrowed = std::move(bytesOf);
        return;
    }
    QHash<QString, quint16> numbers;
    m_textOfRow.reserve(size_t(rows));
    for (int row = 0; row < rows; ++row) {
        const QString text = textOf(row);
        auto number = numbers.constFind(text);
        if (number == numbers.cend()) {
            number = numbers.insert(text, quint16(numbers.size()));
            m_texts.append(folded(text)).append(' ');
            m_starts.push_back(quint32(m_texts.size()));
        }
        m_textOfRow.push_back(*number);
    }
    m_texts.squeeze();
    m_starts.shrink_to_fit();
}

void TextIndex::markRowsWith(const SearchWord &word, std::span<char> flags) const
{
    for (size_t row = 0; m_borrowed && row < flags.size(); ++row)
        flags[row] = char(flags[row] || word.indexIn(m_borrowed(int(row))) >= 0);
    qsizetype found = word.indexIn(m_texts);
    if (found < 0)
        return;
    std::vector<char> holdsWord(m_starts.size());
    for (size_t next = 1; found >= 0; found = word.indexIn(m_texts, m_starts[next])) {
        while (m_starts[next] <= found)
            ++next;
        holdsWord[next - 1] = 1;
    }
    for (size_t row = 0; row < flags.size(); ++row)
        flags[row] = char(flags[row] | holdsWord[m_textOfRow[row]]);
}

} // namespace pipewright
