#include "models/snowflake/CopyRewriting.h"
#include "models/snowflake/Lexer.h"
#include "tests/fuzz/targets/Targets.h"

#include <QRegularExpression>

namespace pipewright::fuzz {
namespace {

void checkTokens(const QString &text)
{
    qsizetype end = 0;
    for (const Token &token : tokenize(text).value_or(QList<Token>())) {
        require(end <= token.start && token.start < token.end && token.end <= text.size(),
                "tokens lie in order within the text");
        end = token.end;
    }
}

/// Taking PATTERN out of a heap of tokens can bring others together. Snowflake refuses such a COPY.
bool hasOrderlyOptions(const QString &text)
{
    static const QRegularExpression orderly(
        R"(\A[^@]*@(\(w>[sw][^()P]*\))?w?\)*(w=(s|w(\.w)*|\([^()P]*\)))*(P=s)?(w=[sw])*[);]*\z)");
    QString shape;
    for (const Token &token : tokenize(text).value_or(QList<Token>())) {
        const bool isString = token.kind == Token::Kind::String;
        if (token.kind == Token::Kind::Stage || (isString && token.text.startsWith(u'@')))
            shape += u'@';
        else if (token.kind == Token::Kind::Symbol)
            shape += token.isSymbol("=>") ? u'>' : token.text.front();
        else
            shape += isString ? u's' : token.isWord("PATTERN") ? u'P' : u'w';
    }
    return orderly.match(shape).hasMatch();
}

void checkRewritten(const Sql &rewritten, CopyDefinition expected)
{
    const SchemaName elsewhere{Identifier("OTHER"), Identifier("PLACE")};
    expected.tableIsAssumed = false;
    require(parseCopy(rewritten.shown(), elsewhere) == expected,
            "a rewritten COPY has the same parts, from any schema");
    require(singleStatement(rewritten.shown()).has_value(), "a rewritten COPY is one statement");
}

} // namespace

void definitions(const QByteArray &input)
{
    const QString text = QString::fromUtf8(input);
    checkTokens(text);
    const std::optional<ColumnRef> column = fileNameColumn(text);
    const Result<CopyDefinition> copy = parseCopy(text, {Identifier("D"), Identifier("s 1")});
    const Result<Sql> single = singleStatement(text);
    require(single || !single.error().message.isEmpty(), "a refusal says why");
    if (!copy || !copy->source)
        return;

    const Sql inFull = copyInFull(text, *copy);
    const Sql ofFiles = copyOfFiles(text, *copy, {"a.csv", "it's; \\ /* b"});
    if (!single)
        return;
    checkRewritten(inFull, *copy);
    require(!column || fileNameColumn(inFull.shown()) == column,
            "the file's name keeps its column");
    if (!hasOrderlyOptions(text))
        return;
    CopyDefinition plain = *copy;
    plain.source->path.clear();
    plain.pattern.reset();
    checkRewritten(ofFiles, plain);
}

} // namespace pipewright::fuzz
