#pragma once

#include <QStringList>

#include <vector>

namespace pipewright::sandbox {

/// A VARIANT. QJsonValue would round long numbers and hide repeated keys.
struct Json {
    enum class Kind { Null, Boolean, Number, String, Array, Object };
    Kind kind = Kind::Null;
    QString text = QStringLiteral("null"); ///< Of a scalar; a string's is unescaped.
    QStringList keys;                      ///< Of an object, sorted, one for each item.
    std::vector<Json> items;

    const Json *member(const QString &key, Qt::CaseSensitivity cases = Qt::CaseSensitive) const;
    QString compact() const;
    QString indented() const;
};

/// Reads values one after another from UTF-8 text, which must outlive it. After a SqlError,
/// offset() is where the fault is.
class JsonScanner
{
public:
    struct Rules {
        bool allowDuplicates = false;
        bool stripNulls = false;
        bool replaceInvalidCharacters = false;
    };

    JsonScanner(QByteArrayView text, Rules rules) : m_text(text), m_rules(rules) {}

    Json value(int depth = 0);
    bool accept(char symbol);
    void expect(char symbol);
    bool atEnd();
    qsizetype offset() const { return m_at; }
    void seek(qsizetype offset) { m_at = offset; }

private:
    void readMembers(Json &object, int depth);
    QString string();
    Json bareValue();

    QByteArrayView m_text;
    Rules m_rules;
    qsizetype m_at = 0;
};

} // namespace pipewright::sandbox
