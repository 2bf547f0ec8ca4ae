package dev.semel.upstream;

import dev.semel.operation.Answer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.List;

/** Decodes a target's answers. The head of a {@link PlainMessage} comes out as an {@link Answer}, not as Netty's. */
final class AnswerDecoder extends HttpResponseDecoder {
    private static final byte[] NO_BODY = new byte[0];

    private final int headLimit;
    private boolean headRequest;
    private boolean betweenAnswers = true;

    AnswerDecoder(int headLimit) {
        super(new HttpDecoderConfig().setMaxHeaderSize(headLimit).setMaxChunkSize(1 << 16));
        this.headLimit = headLimit;
    }

    void expectAnswerTo(String method) {
        headRequest = method.equals("HEAD");
    }

    /** Whether an answer has ended, and neither more bytes nor the connection's end have followed it. */
    boolean isBetweenAnswers() {
        return betweenAnswers;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) throws Exception {
        if (!(betweenAnswers && !headRequest && bytes instanceof ByteBuf packet && readPlain(context, packet))) {
            betweenAnswers = false;
            super.channelRead(context, bytes);
        }
    }

    private boolean readPlain(ChannelHandlerContext context, ByteBuf packet) {
        PlainMessage plain = PlainMessage.in(packet, headLimit);
        if (plain == null || !plain.statesLength() || !plain.methodOrVersion().equals("HTTP/1.1")) {
            return false;
        }
        int status = status(plain.urlOrStatus());
        if (status < 200 || status == 204 || status == 304) {
            return false;
        }
        context.fireChannelRead(new Answer(status, plain.versionOrPhrase(), plain.headers(), NO_BODY))
                .fireChannelRead(plain.body(packet));
        return true;
    }

    /** 0 unless it is three digits. */
    private static int status(String text) {
        int status = 0;
        for (int i = 0; i < text.length(); i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9 || text.length() != 3) {
                return 0;
            }
            status = 10 * status + digit;
        }
        return status;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf input, List<Object> output) throws Exception {
        super.decode(context, input, output);
        betweenAnswers =
                !output.isEmpty() && output.get(output.size() - 1) instanceof LastHttpContent && !input.isReadable();
    }

    @Override
    protected void decodeLast(ChannelHandlerContext context, ByteBuf input, List<Object> output) throws Exception {
        super.decodeLast(context, input, output);
        betweenAnswers = false;
    }

    @Override
    protected boolean isContentAlwaysEmpty(HttpMessage message) {
        return headRequest || super.isContentAlwaysEmpty(message);
    }
}
