#pragma once

#include "app/sandbox/sql/Value.h"

#include <QHash>

#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace pipewright::sandbox {

/// One SQLite value, going in or coming out.
class Datum
{
public:
    Datum() = default;
    Datum(qint64 number) : m_value(number) {}
    Datum(int number) : m_value(qint64(number)) {}
    Datum(Instant instant) : m_value(qint64(instant.time_since_epoch().count())) {}
    Datum(const QString &text) : m_value(text) {}
    Datum(const Cell &cell) : Datum(cell ? Datum(*cell) : Datum()) {}

    bool isNull() const { return std::holds_alternative<std::monostate>(m_value); }
    bool isNumber() const { return std::holds_alternative<qint64>(m_value); }
    qint64 number() const { return isNumber() ? std::get<qint64>(m_value) : 0; }
    Instant instant() const { return Instant(std::chrono::milliseconds(number())); }
    QString text() const { return cell().value_or(QString()); }
    Cell cell() const;

private:
    std::variant<std::monostate, qint64, QString> m_value;
};

using Row = std::vector<Datum>;

/// The state file. Not thread-safe. Failures throw std::runtime_error.
/// Queries may use what CellFunctions.h describes.
class Database
{
public:
    /// The statement is at fault, and not the file or the disk.
    struct Refusal : std::runtime_error {
        using std::runtime_error::runtime_error;
    };

    /// Refuses a file that is damaged or of another format, and leaves it as it is.
    explicit Database(const QString &path);
    Q_DISABLE_COPY_MOVE(Database)
    ~Database() = default;

    bool isBlank();
    /// Gives a blank or older file the tables of the present format.
    void updateSchema();

    std::vector<Row> run(const QString &sql, const Row &arguments = {});
    /// The first column of the first row, or NULL.
    Datum value(const QString &sql, const Row &arguments = {});

    Datum setting(const QString &name);
    void setSetting(const QString &name, const Datum &value);

private:
    sqlite3_stmt *prepared(const QString &sql);
    void checkFormat();
    [[noreturn]] void fail() const;

    std::shared_ptr<sqlite3> m_handle;
    QHash<QString, std::shared_ptr<sqlite3_stmt>> m_prepared;
};

/// Rolls back unless committed. Transactions nest.
class Transaction
{
public:
    explicit Transaction(Database &database);
    ~Transaction();
    Q_DISABLE_COPY_MOVE(Transaction)

    void commit();

private:
    Database &m_database;
    bool m_open = true;
};

} // namespace pipewright::sandbox
