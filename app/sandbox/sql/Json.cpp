#include "app/sandbox/sql/Json.h"

#include "app/sandbox/sql/SqlError.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

#include <map>

namespace pipewright::sandbox {
namespace {

SqlError jsonError(const QString &reason)
{
    return {"100069", "22P02", "Error parsing JSON: " + reason};
}

QString jsonString(const QString &text)
{
    const QByteArray array = QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact);
    return QString::fromUtf8(array.sliced(1, array.size() - 2));
}

/// A negative depth asks for one line.
QString jsonText(const Json &json, qsizetype depth)
{
    if (json.kind == Json::Kind::String)
        return jsonString(json.text);
    const bool object = json.kind == Json::Kind::Object;
    if (!object && json.kind != Json::Kind::Array)
        return json.text;
    const bool flat = depth < 0 || json.items.empty();
    const QString margin = flat ? QString() : '\n' + QString(2 * depth, ' ');
    QStringList items;
    for (const Json &item : json.items) {
        const QString key = object ? jsonString(json.keys[items.size()]) + (flat ? ":" : ": ") : "";
        items << margin + (flat ? "" : "  ") + key + jsonText(item, flat ? -1 : depth + 1);
    }
    return (object ? '{' : '[') + items.join(',') + margin + (object ? '}' : ']');
}

} // namespace

const Json *Json::member(const QString &key, Qt::CaseSensitivity cases) const
{
    const qsizetype index = keys.indexOf(key, 0);
    if (index >= 0)
        return &items[index];
    const auto found = std::ranges::find_if(
        keys, [&](const QString &other) { return other.compare(key, cases) == 0; });
    return found == keys.end() ? nullptr : &items[found - keys.begin()];
}

QString Json::compact() const
{
    return jsonText(*this, -1);
}

QString Json::indented() const
{
    return jsonText(*this, 0);
}

bool JsonScanner::atEnd()
{
    while (m_at < m_text.size() && QByteArrayView(" \t\r\n").contains(m_text[m_at]))
        ++m_at;
    return m_at >= m_text.size();
}

bool JsonScanner::accept(char symbol)
{
    if (atEnd() || m_text[m_at] != symbol)
        return false;
    ++m_at;
    return true;
}

void JsonScanner::expect(char symbol)
{
    if (accept(symbol))
        return;
    if (atEnd())
        throw jsonError("incomplete document");
    throw jsonError(symbol == ':'   ? "missing colon"
                    : symbol == '"' ? "invalid attribute name"
                                    : "missing comma");
}

Json JsonScanner::value(int depth)
{
    if (depth > 200)
        throw jsonError("document is nested too deeply");
    if (accept('"'))
        return {.kind = Json::Kind::String, .text = string()};
    const bool object = accept('{');
    if (!object && !accept('['))
        return bareValue();
    Json json{.kind = object ? Json::Kind::Object : Json::Kind::Array};
    const char close = object ? '}' : ']';
    if (accept(close))
        return json;
    if (object) {
        readMembers(json, depth);
    } else {
        do
            json.items.push_back(value(depth + 1));
        while (accept(','));
    }
    expect(close);
    return json;
}

void JsonScanner::readMembers(Json &object, int depth)
{
    std::map<QString, Json> members;
    do {
        expect('"');
        const QString key = string();
        const bool repeated = members.contains(key);
        if (repeated && !m_rules.allowDuplicates)
            throw jsonError("duplicate object attribute \"" + key + '"');
        expect(':');
        Json item = value(depth + 1);
        if (repeated || item.kind != Json::Kind::Null || !m_rules.stripNulls)
            members.insert_or_assign(key, std::move(item));
    } while (accept(','));
    for (auto &[key, item] : members) {
        object.keys << key;
        object.items.push_back(std::move(item));
    }
}

QString JsonScanner::string()
{
    const qsizetype begin = m_at;
    for (; m_at < m_text.size() && m_text[m_at] != '"' && m_text[m_at] != '\n'; ++m_at) {
        if (m_text[m_at] == '\\' && m_at + 1 < m_text.size())
            ++m_at;
    }
    if (m_at >= m_text.size() || m_text[m_at] != '"')
        throw jsonError("unterminated string");
    const QByteArrayView raw = m_text.sliced(begin, m_at - begin);
    if (!m_rules.replaceInvalidCharacters && !raw.isValidUtf8())
        throw jsonError("invalid UTF-8 sequence");
    QString text = QString::fromUtf8(raw);
    if (raw.contains('\\')) {
        const QJsonDocument unescaped = QJsonDocument::fromJson("[\"" + text.toUtf8() + "\"]");
        if (unescaped.isNull())
            throw jsonError("invalid escape sequence");
        text = unescaped[0].toString();
    }
    ++m_at;
    return text;
}

Json JsonScanner::bareValue()
{
    static const QRegularExpression number(R"(\A-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?\z)");
    if (atEnd())
        throw jsonError("incomplete document");
    qsizetype end = m_at;
    while (end < m_text.size() && !QByteArrayView(" \t\r\n,:[]{}\"").contains(m_text[end]))
        ++end;
    Json json{.text = QString::fromUtf8(m_text.sliced(m_at, end - m_at))};
    if (json.text == "true" || json.text == "false")
        json.kind = Json::Kind::Boolean;
    else if (number.match(json.text).hasMatch())
        json.kind = Json::Kind::Number;
    else if (end == m_at)
        throw jsonError(QString("misplaced ") + m_text[m_at]);
    else if (json.text != "null")
        throw jsonError("unknown keyword \"" + json.text.left(40) + '"');
    m_at = end;
    return json;
}

} // namespace pipewright::sandbox
