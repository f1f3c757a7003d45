#include "models/tables/SearchWord.h"

#include <QtEndian>

#include <bit>

namespace pipewright {
namespace {

constexpr quint64 inEachByte(uchar byte)
{
    return quint64{0x0101010101010101} * byte;
}

constexpr uchar caseBit = 0x20;

} // namespace

bool SearchWord::isAt(const char *place) const
{
    return std::equal(m_word.begin(), m_word.end(), place, [](char wanted, char found) {
        return wanted == (found >= 'A' && found <= 'Z' ? found | caseBit : found);
    });
}

qsizetype SearchWord::indexIn(QByteArrayView text, qsizetype from) const
{
    constexpr qsizetype stride = sizeof(quint64);
    const char *bytes = text.data();
    const qsizetype toLast = m_word.size() - 1;
    const qsizetype places = text.size() - toLast;
    if (places - from < stride) {
        while (from < places && !isAt(bytes + from))
            ++from;
        return from < places ? from : -1;
    }
    const quint64 first = inEachByte(uchar(m_word.front()) | caseBit);
    const quint64 last = inEachByte(uchar(m_word.back()) | caseBit);
    for (; from < places; from += stride) {
        const qsizetype at = std::min(from, places - stride);
        const quint64 differences =
            ((qFromLittleEndian<quint64>(bytes + at) | inEachByte(caseBit)) ^ first)
            | ((qFromLittleEndian<quint64>(bytes + at + toLast) | inEachByte(caseBit)) ^ last);
        // The top bit of each byte that is zero, and of a few that are not.
        for (quint64 likely = (differences - inEachByte(1)) & ~differences & inEachByte(0x80);
             likely != 0; likely &= likely - 1) {
            if (const qsizetype place = at + std::countr_zero(likely) / 8; isAt(bytes + place))
                return place;
        }
    }
    return -1;
}

quint64 withoutAsciiCapitals(quint64 bytes)
{
    const quint64 low = bytes & inEachByte(0x7f);
    const quint64 fromA = low + inEachByte(0x80 - 'A');
    const quint64 pastZ = low + inEachByte(0x7f - 'Z');
    return bytes | (fromA & ~pastZ & ~bytes & inEachByte(0x80)) >> 2;
}

} // namespace pipewright
