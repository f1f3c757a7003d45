#include "models/snowflake/CopyRewriting.h"

#include "models/snowflake/CopyTokens.h"

#include <map>

namespace pipewright {
namespace {

/// A quoted token needs no space beside it, but the bare one that replaces it does.
void appendApart(QString &statement, const QString &more)
{
    const auto parts = [](QChar c, QStringView marks) { return c.isSpace() || marks.contains(c); };
    if (!statement.isEmpty() && !more.isEmpty() && !parts(statement.back(), u"(=>")
        && !parts(more.front(), statement.back() == u'\'' ? u"(),;" : u"();"))
        statement += u' ';
    statement += more;
}

/// Changes some tokens of a COPY, and keeps the rest of its text as it is.
class CopyEditor
{
public:
    CopyEditor(const QString &definition, const CopyDefinition &copy, const StagePath &source)
        : tokens(*CopyTokens::of(definition)), stage(tokens.findSource()), m_text(definition),
          m_first(tokens.skipParentheses(0)), m_end(tokens.all().size())
    {
        while (tokens.at(m_end - 1).isSymbol(";"))
            --m_end;
        m_end -= m_first; // the parentheses around all of it
        const CopyTokens::Span table = tokens.table();
        replace(table.first, table.end, Sql(copy.table));
        replace(stage, stage + 1, Sql(source));
        if (const CopyTokens::Span format = tokens.nameAt(tokens.findFormat(stage));
            copy.fileFormat)
            replace(format.first, format.end, Sql(Literal{copy.fileFormat->sql()}));
    }

    void replace(qsizetype first, qsizetype end, const Sql &with)
    {
        m_edits[tokens.at(first).start] = {tokens.at(end - 1).end, with};
    }

    void insertBefore(qsizetype index, const Sql &text)
    {
        const qsizetype offset = tokens.at(index - 1).end;
        m_edits.try_emplace(offset, offset, Sql()).first->second.second += text;
    }

    /// Removes the tokens, and the space before them.
    void remove(qsizetype first, qsizetype end)
    {
        m_edits[tokens.at(first - 1).end].first = tokens.at(end - 1).end;
    }

    Sql result() const
    {
        QString statement;
        qsizetype offset = tokens.at(m_first).start;
        for (const auto &[start, edit] : m_edits) {
            appendApart(statement, m_text.mid(offset, start - offset));
            appendApart(statement, edit.second.shown());
            offset = edit.first;
        }
        appendApart(statement, m_text.mid(offset, tokens.at(m_end - 1).end - offset));
        return Sql::verbatim(statement);
    }

    CopyTokens tokens;
    qsizetype stage;

private:
    QString m_text;
    qsizetype m_first;
    qsizetype m_end;
    std::map<qsizetype, std::pair<qsizetype, Sql>>
        m_edits; ///< By offset: where it ends, and the new text.
};

/// Where each item of the comma-separated list starts, and then where one more would.
QList<qsizetype> itemStarts(const CopyTokens &tokens, qsizetype index, qsizetype end)
{
    QList<qsizetype> starts{index};
    while (index < end) {
        if (tokens.at(index).isSymbol(","))
            starts << index + 1;
        index = tokens.at(index).isSymbol("(") ? tokens.pastParentheses(index) : index + 1;
    }
    return starts << end + 1;
}

std::optional<ColumnRef> columnNamedAt(const CopyTokens &tokens, qsizetype index)
{
    const Result<Identifier> name = Identifier::parse(tokens.at(index).text);
    return name ? std::optional<ColumnRef>(*name) : std::nullopt;
}

} // namespace

Sql copyInFull(const QString &definition, const CopyDefinition &copy)
{
    return CopyEditor(definition, copy, *copy.source).result();
}

Sql copyOfFiles(const QString &definition, const CopyDefinition &copy, const QStringList &paths)
{
    CopyEditor editor(definition, copy, {copy.source->stage, {}});
    const CopyTokens &tokens = editor.tokens;
    const qsizetype from = tokens.pastColumns();
    const qsizetype options =
        tokens.at(from + 1).isSymbol("(") ? tokens.pastParentheses(from + 1) : editor.stage + 1;
    // A plain COPY would match it against more of the path than the pipe does.
    if (const qsizetype pattern = tokens.findValue("PATTERN", editor.stage);
        tokens.at(pattern - 1).isSymbol("=") && pattern < tokens.all().size())
        editor.remove(pattern - 2, pattern + 1);
    Sql names;
    for (const QString &path : paths)
        names += names.isEmpty() ? Sql(Literal{path}) : Sql(", {}", Literal{path});
    editor.insertBefore(options, Sql("\nFILES = ({})", names));

    Sql statement = editor.result();
    if (tokens.findValue("ON_ERROR", options) < 0)
        statement += Sql("\nON_ERROR = SKIP_FILE"); // a pipe's default; COPY's would abort
    // Or a file of over 64 days would be passed over in silence.
    statement += Sql("\nLOAD_UNCERTAIN_FILES = TRUE");
    return statement.needing("INSERT on table " + copy.table.sql()
                             + ", and the use of its stage and file format");
}

std::optional<ColumnRef> fileNameColumn(const QString &definition)
{
    const Result<CopyTokens> tokens = CopyTokens::of(definition);
    if (!tokens)
        return std::nullopt;
    const qsizetype stage = tokens->findSource();
    const auto isFileName = [&](qsizetype index) {
        return tokens->at(index).isWord("METADATA$FILENAME");
    };
    for (qsizetype index = stage; index < tokens->all().size(); ++index) {
        if (isFileName(index) && tokens->at(index - 1).isSymbol("="))
            return columnNamedAt(*tokens, index - 2);
    }

    const qsizetype afterTable = tokens->table().end;
    const qsizetype from = tokens->pastColumns();
    const bool listsColumns = from > afterTable;
    const qsizetype select = tokens->skipParentheses(from + 1);
    if (!tokens->at(select).isWord("SELECT"))
        return std::nullopt;
    const QList<qsizetype> items = itemStarts(*tokens, select + 1, stage - 1);
    for (qsizetype place = 0; place + 1 < items.size(); ++place) {
        const qsizetype length = items[place + 1] - items[place] - 1;
        const bool isWhole =
            length <= 2 || (length == 3 && tokens->at(items[place] + 1).isWord("AS"));
        if (isFileName(items[place]) && isWhole)
            return listsColumns ? columnNamedAt(*tokens, afterTable + 1 + 2 * place)
                                : ColumnRef(place);
    }
    return std::nullopt;
}

} // namespace pipewright
