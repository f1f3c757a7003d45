#pragma once

#include <QByteArray>
#include <QString>

namespace pipewright {

/// Text in one letter case, as UTF-8.
inline QByteArray folded(const QString &text)
{
    return text.toCaseFolded().toUtf8();
}

/// One word of a filter. Unlike QByteArrayMatcher it ignores ASCII capitals, so text can be
/// searched where it lies. It looks at eight places at a time.
class SearchWord
{
public:
    /// It may not be empty.
    explicit SearchWord(const QString &word) : m_word(folded(word)) {}

    /// Its first place from `from` on, or -1. `text` is folded, but may hold ASCII capitals.
    qsizetype indexIn(QByteArrayView text, qsizetype from = 0) const;

private:
    bool isAt(const char *place) const;

    QByteArray m_word;
};

/// For each of eight bytes.
quint64 withoutAsciiCapitals(quint64 bytes);

} // namespace pipewright
