#pragma once

#include <QByteArray>

#include <stdexcept>

/// Each target takes any bytes, and throws if a property of its parser does not hold for them.
namespace pipewright::fuzz {

void definitions(const QByteArray &input);
void names(const QByteArray &input);
void replies(const QByteArray &input);
void samples(const QByteArray &input);
void statements(const QByteArray &input);

inline void require(bool holds, const char *property)
{
    if (!holds)
        throw std::logic_error(std::string("Not true: ") + property);
}

} // namespace pipewright::fuzz
