#include "app/sandbox/statements/Functions.h"
#include "app/sandbox/statements/Translator.h"

#include <random>

namespace pipewright::sandbox {
namespace {

/// Turns a query on one source into SQLite's SQL, and runs it.
class Query
{
public:
    Query(const Statement &statement, RowSource source, const std::vector<SelectItem> &items)
        : m_statement(statement), m_parser(statement.parser), m_source(std::move(source)),
          m_translator(statement, m_source.columns, m_items)
    {
        for (const SelectItem &item : items) {
            if (m_items.size() > 2000)
                throw unsupported("so large a query");
            if (item.expression.kind != Expression::Kind::Star) {
                m_items.push_back(item);
                continue;
            }
            for (const Column &column : std::as_const(m_source.columns))
                m_items.push_back(
                    {{.kind = Expression::Kind::Column, .name = column.name}, column.name});
        }
    }

    ResultSet run()
    {
        if (m_parser.accept("AS")
            || (m_parser.atIdentifier() && !m_parser.at("LIMIT") && !m_parser.at("JOIN")))
            m_parser.identifier();
        const bool needsWarehouse = !isBareCount();
        const QString rows = m_source.sql + readFilters();
        ResultSet result;
        QStringList outputs;
        for (const SelectItem &item : m_items) {
            const Term term = m_translator.translate(item.expression, Clause::Later);
            result.columns << columnFor(item, term.type);
            outputs << carried(term.cell());
        }
        // SQLite has no QUALIFY, so an outer query filters what the inner one works out.
        QString outer;
        if (m_parser.accept("QUALIFY"))
            outer += " WHERE " + carried(readQualify());
        if (m_parser.accept("ORDER BY"))
            outer += " ORDER BY " + readOrdering();
        if (m_parser.accept("LIMIT")) {
            outer += " LIMIT " + QString::number(m_parser.integer());
            outer +=
                " OFFSET " + QString::number(m_parser.accept("OFFSET") ? m_parser.integer() : 0);
        }
        if (m_parser.at(",") || m_parser.at("JOIN") || m_parser.at("UNION"))
            throw unsupported("joins or unions of tables");
        m_parser.expectEnd();
        m_translator.checkGrouping();
        if (needsWarehouse)
            m_statement.needWarehouse();
        const QString sql = "SELECT " + outputs.join(", ") + " FROM (SELECT " + m_inner.join(", ")
                            + " FROM " + rows + ')' + outer;
        for (const Row &row : fetch(sql)) {
            QList<Cell> &cells = result.rows.emplace_back();
            for (const Datum &datum : row)
                cells << datum.cell();
        }
        return result;
    }

private:
    using Clause = Translator::Clause;

    /// SQLite has limits of its own, on depth, columns and arguments.
    std::vector<Row> fetch(const QString &sql) const
    {
        try {
            return m_statement.account.database.run(sql, m_translator.arguments());
        } catch (const Database::Refusal &refusal) {
            throw unsupported(QString("this query (%1)").arg(refusal.what()));
        }
    }

    /// Snowflake answers this from a table's metadata, without a warehouse.
    bool isBareCount() const
    {
        const Expression &first = m_items.front().expression;
        return m_parser.at(Token::Kind::End) && !m_source.sql.startsWith('(') && m_items.size() == 1
               && first.name == "COUNT" && first.operands.size() == 1
               && first.operands.front().kind == Expression::Kind::Star;
    }

    /// Has the inner query work out `sql`, and gives its name in the outer one.
    QString carried(const QString &sql)
    {
        const QString name = 'v' + QString::number(m_inner.size());
        m_inner << sql + " AS " + name;
        return name;
    }

    Column columnFor(const SelectItem &item, const Type &type) const
    {
        const auto plain = std::ranges::find(m_source.columns, item.expression.name, &Column::name);
        const bool isPlain =
            item.expression.kind == Expression::Kind::Column && plain != m_source.columns.end();
        return {item.label, type, !isPlain || plain->nullable};
    }

    /// An expression, or the position of one in the select list.
    Expression readKey()
    {
        if (!m_parser.at(Token::Kind::Number))
            return parseExpression(m_parser);
        const int position = m_parser.integer();
        if (position < 1 || position > std::ssize(m_items))
            throw invalidIdentifier(QString::number(position));
        return m_items[position - 1].expression;
    }

    QString readCondition(Clause clause)
    {
        return m_translator.translate(parseExpression(m_parser), clause).condition();
    }

    QString readFilters()
    {
        QString sql;
        if (m_parser.accept("WHERE"))
            sql += " WHERE " + readCondition(Clause::Where);
        QStringList keys;
        for (bool more = m_parser.accept("GROUP BY"); more; more = m_parser.accept(","))
            keys << m_translator.translate(readKey(), Clause::GroupBy).cell();
        if (!keys.isEmpty())
            sql += " GROUP BY " + keys.join(", ");
        if (m_parser.accept("HAVING"))
            sql += " HAVING " + readCondition(Clause::Having);
        return sql;
    }

    QString readQualify()
    {
        const QString condition = readCondition(Clause::Later);
        if (!(condition + m_inner.join(' ')).contains(" OVER (")) {
            throw compilationError("002038", "42601",
                                   "found QUALIFY clause but no window function.");
        }
        return condition;
    }

    QString readOrdering()
    {
        QStringList keys;
        do {
            const bool byPosition = m_parser.at(Token::Kind::Number);
            Expression key = readKey();
            // Here, unlike elsewhere, an alias wins over a column of the same name.
            const auto item = std::ranges::find(m_items, key.name, &SelectItem::label);
            if (!byPosition && key.kind == Expression::Kind::Column && item != m_items.end())
                key = item->expression;
            const Term term = m_translator.translate(key, Clause::Later);
            const bool descending = !m_parser.accept("ASC") && m_parser.accept("DESC");
            const bool nullsFirst =
                m_parser.accept("NULLS FIRST") || (!m_parser.accept("NULLS LAST") && descending);
            keys << Term{carried(term.cell()), term.type}.ordered() + (descending ? " DESC" : "")
                        + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
        } while (m_parser.accept(","));
        return keys.join(", ");
    }

    const Statement &m_statement;
    Parser &m_parser;
    RowSource m_source;
    std::vector<SelectItem> m_items; ///< With * spelled out.
    Translator m_translator;
    QStringList m_inner;
};

/// SELECT <constants> [UNION ALL SELECT <constants>]...
ResultSet selectConstants(const Statement &statement, std::vector<SelectItem> items)
{
    Parser &parser = statement.parser;
    ResultSet result;
    for (;;) {
        QList<Cell> &row = result.rows.emplace_back();
        for (const SelectItem &item : items) {
            const Value value = evaluateConstant(statement, item.expression);
            row << value.cell();
            if (result.rows.size() == 1)
                result.columns << Column{item.label, value.type};
        }
        if (row.size() != result.columns.size()) {
            throw compilationError("001789", "42601",
                                   "invalid number of result columns for set operator input "
                                   "branches");
        }
        if (!parser.accept("UNION ALL SELECT"))
            break;
        items = parseSelectList(parser);
    }
    if (parser.at("FROM") || parser.at("ORDER BY") || parser.at("UNION") || parser.at("WHERE"))
        throw unsupported(parser.peek().text + " here");
    // Snowflake promises no order, so a client must not come to rely on one.
    std::shuffle(result.rows.begin(), result.rows.end(), std::minstd_rand(result.rows.size()));
    return result;
}

} // namespace

ResultSet selectRows(const Statement &statement)
{
    std::vector<SelectItem> items = parseSelectList(statement.parser);
    if (!statement.parser.accept("FROM"))
        return selectConstants(statement, std::move(items));
    return Query(statement, readRowSource(statement), items).run();
}

} // namespace pipewright::sandbox
