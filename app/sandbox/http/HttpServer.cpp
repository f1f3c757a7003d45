#include "app/sandbox/http/HttpServer.h"

#include <QLocale>

#include <httplib.h>

#include <future>

#ifdef Q_OS_WIN
#define SHUT_RDWR SD_BOTH
#else
#include <poll.h>
#endif

namespace pipewright::sandbox {
namespace {

constexpr int idleSeconds = 300;
constexpr int transferSeconds = 30;
constexpr qsizetype largestRequest = qsizetype(64) << 20;

/// httplib's handlers are not told their socket, and faults need to close it.
thread_local socket_t currentSocket = INVALID_SOCKET;
/// Set when part of a request is left unread, which would be taken for the next one.
thread_local bool outOfStep = false;

#ifdef Q_OS_WIN
constexpr auto poll = [](pollfd *sockets, ULONG count, int wait) {
    return WSAPoll(sockets, count, wait);
};
constexpr auto close = [](socket_t socket) { return closesocket(socket); };
/// There, SO_REUSEADDR is what lets two servers share a port.
constexpr int rebindOption = SO_EXCLUSIVEADDRUSE;
#else
constexpr int rebindOption = SO_REUSEADDR;
#endif

/// With a fixed pool, idle or hung connections would starve new ones.
class ThreadPerConnection : public httplib::TaskQueue
{
public:
    void enqueue(std::function<void()> serve) override
    {
        m_running.remove_if([](const std::future<void> &connection) {
            return connection.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        m_running.push_back(std::async(std::launch::async, std::move(serve)));
    }
    void shutdown() override { m_running.clear(); }

private:
    std::list<std::future<void>> m_running;
};

void prepareRequest(httplib::Request &request)
{
    // httplib would cut any reply to the range, even an error.
    request.ranges.clear();
    // Otherwise it waits for the body of a bare POST, such as a cancel from curl.
    if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding"))
        request.set_header("Content-Length", "0");
}

HttpRequest fromHttplib(const httplib::Request &request)
{
    HttpRequest ours{.method = QString::fromStdString(request.method),
                     .target = QByteArray::fromStdString(request.target)};
    for (const auto &[name, value] : request.headers)
        ours.headers.insert(QString::fromStdString(name).toLower(), QString::fromStdString(value));
    ours.clientLeft = [socket = currentSocket] {
        char next = 0;
        pollfd readable{socket, POLLIN, 0};
        return poll(&readable, 1, 0) > 0 && recv(socket, &next, 1, MSG_PEEK) <= 0;
    };
    return ours;
}

void deliver(const HttpReply &reply, httplib::Response &response)
{
    response.status = reply.status;
    if (reply.delivery == HttpReply::Delivery::None) {
        shutdown(currentSocket, SHUT_RDWR);
        return;
    }
    const QString date = QLocale::c().toString(reply.date, u"ddd, dd MMM yyyy HH:mm:ss 'GMT'");
    response.set_header("Date", date.toStdString());
    if (!reply.location.isEmpty())
        response.set_header("Location", reply.location.toStdString());
    if (reply.gzipped)
        response.set_header("Content-Encoding", "gzip");
    for (const auto &[name, value] : reply.headers.asKeyValueRange())
        response.set_header(name.toStdString(), value.toStdString());
    const HttpReply::Stream stream =
        reply.stream.next
            ? reply.stream
            : HttpReply::Stream{reply.body.size(), [body = reply.body] { return body; }};
    if (stream.size == 0)
        return;
    // Unlike set_content(), a provider can stop halfway and is never compressed behind our back.
    const qint64 end = stream.size / (reply.delivery == HttpReply::Delivery::Whole ? 1 : 2);
    const auto provide = [stream, end](size_t offset, size_t, httplib::DataSink &sink) {
        const QByteArray piece = stream.next().left(end - qint64(offset));
        return !piece.isEmpty() && sink.write(piece.constData(), piece.size());
    };
    response.set_content_provider(stream.size, reply.contentType.toStdString(), provide);
}

void serveWithBody(const HttpServer::Handler &handler, const httplib::Request &request,
                   httplib::Response &response, const httplib::ContentReader &reader)
{
    std::optional<bool> whole;
    HttpRequest ours = fromHttplib(request);
    ours.readBody = [&](const HttpRequest::Receiver &receive) {
        const auto take = [&receive](const char *data, size_t size) {
            receive({data, qsizetype(size)});
            return true;
        };
        const auto anyPart = [](const httplib::MultipartFormData &) { return true; };
        if (!whole)
            whole = request.is_multipart_form_data() ? reader(anyPart, take) : reader(take);
        outOfStep = !*whole;
        return *whole;
    };
    if (!ours.isForStorage()) {
        const bool arrived = ours.readBody([&ours](QByteArrayView piece) {
            if (ours.body.size() <= largestRequest)
                ours.body += piece;
        });
        if (!arrived || ours.body.size() > largestRequest) {
            response.status = arrived ? 413 : 400;
            return;
        }
    }
    const HttpReply reply = handler(ours);
    // A refused upload is still on its way, and its sender may read no reply before it is done.
    if (reply.delivery != HttpReply::Delivery::None)
        ours.readBody([](QByteArrayView) {});
    deliver(reply, response);
}

} // namespace

class HttpServer::Listener : public httplib::Server
{
public:
    explicit Listener(const HttpServer::Handler &handler)
    {
        const auto serve = [handler](const httplib::Request &request, httplib::Response &response) {
            deliver(handler(fromHttplib(request)), response);
        };
        const auto receive = [handler](const httplib::Request &request, httplib::Response &response,
                                       const httplib::ContentReader &reader) {
            serveWithBody(handler, request, response, reader);
        };
        const std::string anyPath = R"([\s\S]*)";
        Get(anyPath, serve).Post(anyPath, receive).Put(anyPath, receive).Delete(anyPath, receive);
        new_task_queue = [] { return new ThreadPerConnection; };
        set_tcp_nodelay(true);
        set_keep_alive_timeout(idleSeconds);
        set_keep_alive_max_count(std::numeric_limits<int>::max());
        // The default, SO_REUSEPORT, would let two sandboxes share a port.
        set_socket_options([](socket_t socket) {
            const int on = 1;
            setsockopt(socket, SOL_SOCKET, rebindOption, reinterpret_cast<const char *>(&on),
                       sizeof on);
        });
    }

    void start()
    {
        ::listen(svr_sock_, SOMAXCONN); // httplib's backlog of 5 drops bursts
        m_accepting = std::async(std::launch::async, [this] { listen_after_bind(); });
        while (!is_running()
               && m_accepting.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
        }
    }

    void finish()
    {
        stop();
        {
            const std::scoped_lock lock(m_mutex);
            m_finishing = true;
            for (const socket_t socket : m_connections)
                shutdown(socket, SHUT_RDWR);
        }
        m_accepting.wait();
    }

private:
    /// httplib's own loop spins while a connection is idle, and keeps stop() waiting for it.
    bool process_and_close_socket(socket_t socket) override
    {
        std::unique_lock lock(m_mutex);
        m_connections.insert(socket);
        bool open = !m_finishing;
        lock.unlock();
        currentSocket = socket;
        outOfStep = false;
        pollfd readable{socket, POLLIN, 0};
        while (open && poll(&readable, 1, idleSeconds * 1000) > 0) {
            open = httplib::detail::process_client_socket(
                socket, transferSeconds, 0, transferSeconds, 0, [this](httplib::Stream &stream) {
                    bool closed = false;
                    return process_request(stream, false, closed, prepareRequest) && !closed
                           && !outOfStep;
                });
        }
        lock.lock();
        m_connections.erase(socket);
        close(socket);
        return true;
    }

    std::mutex m_mutex;
    std::set<socket_t> m_connections;
    bool m_finishing = false;
    std::future<void> m_accepting;
};

HttpServer::HttpServer(const QList<int> &ports, Handler handler)
    : m_listener(
          std::make_unique<Listener>([this, handler = std::move(handler)](HttpRequest request) {
              request.origin = "http://127.0.0.1:" + QString::number(m_port);
              return handler(request);
          }))
{
    const std::string loopback = "127.0.0.1";
    for (const int port : ports) {
        if (m_port < 0 && port == 0)
            m_port = m_listener->bind_to_any_port(loopback);
        else if (m_port < 0 && m_listener->bind_to_port(loopback, port))
            m_port = port;
    }
    if (m_port < 0) {
        throw std::runtime_error("Cannot listen on 127.0.0.1:" + std::to_string(ports.first())
                                 + ". Another program may be using that port.");
    }
    m_listener->start();
}

HttpServer::~HttpServer()
{
    m_listener->finish();
}

} // namespace pipewright::sandbox
