import java.nio.charset.StandardCharsets;
import java.util.*;
import com.fasterxml.jackson.databind.ObjectMapper;
import javax.jms.*;
import org.apache.activemq.ActiveMQConnectionFactory;

/** For each "URL QUEUE" on standard input, empties the queue and prints its messages as a line of JSON. */
class ReadQueue {
  public static void main(String[] args) throws Exception {
    Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
      error.printStackTrace();
      System.exit(1);
    });
    for (var input = new Scanner(System.in); input.hasNext(); ) {
      var connection = new ActiveMQConnectionFactory(input.next()).createConnection();
      connection.start();
      var session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
      var queue = session.createQueue(input.next());
      var end = session.createMessage();
      end.setJMSType("end");
      session.createProducer(queue).send(end);

      var all = new ArrayList<Object>();
      var consumer = session.createConsumer(queue);
      for (var message = consumer.receive(); !"end".equals(message.getJMSType()); message = consumer.receive()) {
        all.add(describe(message));
      }
      connection.close();
      System.out.write(new ObjectMapper().writeValueAsBytes(all));
      System.out.println();
    }
  }

  static Map<String, Object> describe(Message message) throws Exception {
    var headers = new HashMap<String, Object>();
    var longs = new HashMap<String, Long>();
    for (var names = message.getPropertyNames(); names.hasMoreElements(); ) {
      var name = (String) names.nextElement();
      headers.put(name, message.getObjectProperty(name));
      if (name.endsWith(".date")) longs.put(name, message.getLongProperty(name));
    }

    byte[] body;
    if (message instanceof TextMessage text) {
      body = text.getText().getBytes(StandardCharsets.UTF_8);
    } else {
      body = new byte[(int) ((BytesMessage) message).getBodyLength()];
      ((BytesMessage) message).readBytes(body);
    }
    return Map.of(
        "id", Objects.toString(message.getJMSCorrelationID(), ""),
        "kind", message instanceof TextMessage ? "TextMessage" : "BytesMessage",
        "persistent", message.getJMSDeliveryMode() == DeliveryMode.PERSISTENT,
        "headers", headers,
        "longs", longs,
        "body", body);
  }
}
